"""This module runs Riffifi's rules for many games at once. Tests compare it with the referee."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event
from vabanque_protocol.games.riffifi.cards import COLOURS, DECK, HIGHEST, Deal
from vabanque_protocol.games.riffifi.events import move_for

from ..base import Engine
from ..layout import Array
from ..state import cells, width
from .fields import HELD, PLAYED, clear_round, round_length, stage
from .observer import RiffifiObserver
from .view import picture, write_view

# By a card's value less 1: a byte of 1 for each lower, and for each higher, card of its colour.
_LOWER = np.tri(HIGHEST, k=-1, dtype=bool).view(np.uint64)[:, 0]
_HIGHER = (~np.tri(HIGHEST, dtype=bool)).view(np.uint64)[:, 0]


class RiffifiEngine(Engine):
    """This engine plays Riffifi. It deals as each round begins, unless it was given the deals."""

    observer = RiffifiObserver
    write_view = staticmethod(write_view)
    picture = staticmethod(picture)
    moves = tuple(move_for(card) for card in DECK)
    _deals: Array | None = None  # [games, rounds, cards]: who is dealt each card

    @classmethod
    def start(cls, setup: Setup, size: int, rng: np.random.Generator) -> Self:
        engine = super().start(setup, size, rng)
        engine._deal()
        return engine

    @classmethod
    def resume(
        cls, setup: Setup, games: Sequence[tuple[Any, Sequence[Event]]], rng: np.random.Generator
    ) -> Self:
        engine = super().resume(setup, games, rng)
        engine._deals = np.array([list(map(_owners, position.deals)) for position, _ in games])
        return engine

    def take(self, games: Array) -> Self:
        taken = super().take(games)
        if self._deals is not None:
            taken._deals = self._deals[games]
        return taken

    @property
    def _round_length(self) -> int:
        return round_length(self.setup.players)

    @property
    def length(self) -> int:
        return self._round_length * int(self.setup.options["rounds"])

    @property
    def round_end(self) -> int:
        return (self.step // self._round_length + 1) * self._round_length

    @property
    def _mover(self) -> int:
        return sum(divmod(self.step, self._round_length)) % self.setup.players

    def to_move(self) -> Array:
        return np.full(len(self.games), self._mover)

    def mask(self) -> Array:
        return np.array(self.state.secret["hand"][self._mover], bool).reshape(-1, len(DECK))

    def scores(self) -> Array:
        return self.state.seats["points"].T.astype(np.int64)

    def play(self, actions: Array) -> None:
        seat, is_last = self._mover, self.step + 1 == self.round_end
        self._lay(seat, actions)
        self.step += 1
        if is_last:
            self._end_round(seat)
        else:
            self._collect(self._mover)

    def _lay(self, seat: int, cards: Array) -> None:
        common, seats, secret = self.state.common, self.state.seats, self.state.secret[seat]
        own, turn = seats[seat], self.step % self._round_length
        in_common, in_seat = self.games * width(common), self.games * width(seats)
        colour, index = cards >> 3, cards & 7  # eight cards to a colour
        value = index.astype(np.int16) + 1
        face_up, spot = cells(common, "face_up"), in_common + colour
        up = face_up[spot]
        is_beaten = (value > up) & (up > 0)
        if self.keeps_habits:
            self._note_habits(seat, colour, value, up)
        beaten = np.flatnonzero(value < up)
        lost = (in_seat + colour)[beaten]
        for rival in range(len(seats)):
            cells(seats[rival], "face_up")[lost] = 0
        face_up[spot] = value + (up - value) * is_beaten
        cells(own, "face_up")[in_seat + colour] = value * ~is_beaten
        cells(common, "played")[in_common + cards] = turn + 1
        cells(own, "cards")[in_seat + cards] = PLAYED
        cells(secret, "hand")[self.games * width(secret) + cards] = 0
        own["hand_size"] -= 1

    def _note_habits(self, seat: int, colour: Array, value: Array, up: Array) -> None:
        """Count a card's habits before it is laid. `up` is the face-up value in its colour."""
        common, own = self.state.common, self.state.seats[seat]
        left = (common["played"] == 0).view(np.uint64).take(self.games * len(COLOURS) + colour)
        is_lowest, is_highest = left & _LOWER[value - 1] == 0, left & _HIGHER[value - 1] == 0
        knocked_out = up * (value < up)
        counts = 1, value, knocked_out, (value > up) & (up > 0), is_lowest, is_highest
        habits = own["habits"][:, stage(self.step % self._round_length, self.setup.players)]
        for habit, count in zip(habits.T, counts, strict=True):
            habit += count
        standing = common["face_up"].copy()
        standing[self.games, colour] -= knocked_out
        np.maximum(own["spared"], standing, out=own["spared"])

    def _collect(self, seat: int) -> None:
        common, seats = self.state.common, self.state.seats
        found = np.flatnonzero(np.ascontiguousarray(seats["face_up"][seat].T) > 0)
        colour = found // len(self.games)
        games = found - colour * len(self.games)
        in_common, in_seat = games * width(common) + colour, games * width(seats) + colour
        lying, supply = cells(seats[seat], "face_up"), cells(common, "supply")
        value, stock = lying[in_seat], supply[in_common]
        lying[in_seat] = cells(common, "face_up")[in_common] = 0
        taken = np.minimum(value, stock)
        supply[in_common] = stock - taken
        if (short := np.flatnonzero(value > stock)).size:
            rivals = (seat + np.arange(1, len(seats))[:, None]) % len(seats)
            loot = cells(seats, "loot")
            spots = rivals * seats[0].size * width(seats) + in_seat[short]
            held = loot[spots]
            paid = _levy(held, (value - taken)[short])
            loot[spots] = held - paid
            taken[short] += paid.sum(axis=0, dtype=np.int16)
        cells(seats[seat], "loot")[in_seat] += taken

    def _end_round(self, last_mover: int) -> None:
        players, options = self.setup.players, self.setup.options
        if options["last_cards_pay"]:
            for offset in range(1, players + 1):
                self._collect((last_mover + offset) % players)
        self.state.seats["points"] += self.state.seats["loot"].sum(axis=2, dtype=np.int16)
        if not self.is_over:
            number = self.step // self._round_length + 1
            clear_round(self.state, number, options["rounds"], options["pass_hands"])
            self._deal()

    def _deal(self) -> None:
        players, hands = self.setup.players, self.state.secret["hand"]
        if self.setup.options["pass_hands"] and self.step:
            hands[:] = self.state.seats["cards"] == HELD
            return
        if self._deals is None:
            # With three players the last card goes to a fourth seat: it stays out.
            in_order = np.arange(len(DECK)) // (len(DECK) // players)
            owners = self.rng.permuted(np.tile(in_order, (len(self.games), 1)), axis=1)
        else:
            owners = self._deals[:, self.step // self._round_length]
        hands[:] = (owners == np.arange(players)[:, None, None]).reshape(hands.shape)


def _levy(held: Array, owed: Array) -> Array:
    """Return what each rival pays. `held` is [rivals from the collector's left, games]."""
    others = held[:, None]
    tied = others == held
    earlier = np.tri(len(held), k=-1, dtype=bool).T[:, :, None]
    # The richer have paid all that they have. Equals share the rest, the earlier ones first.
    rest = owed - (others * (others > held)).sum(axis=0, dtype=np.int16)
    rest -= (tied & earlier).sum(axis=0, dtype=np.int16)
    each = np.ceil(rest / tied.sum(axis=0, dtype=np.float32)).astype(np.int16)
    paid: Array = np.minimum(each * (each > 0), held)
    return paid


def _owners(deal: Deal) -> list[int]:
    owners = {card: seat for seat, hand in enumerate(deal) for card in hand}
    return [owners.get(card, len(deal)) for card in DECK]
