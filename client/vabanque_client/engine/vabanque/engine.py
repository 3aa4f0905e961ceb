"""This module runs Vabanque's rules for many games at once. Tests compare it with the referee."""

from bisect import bisect
from functools import cache
from typing import Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.vabanque.events import CardMove, ChipMove, StartMove, WalkMove
from vabanque_protocol.games.vabanque.rules import (
    CARDS,
    CHIP_PAYS,
    CHIP_VALUE,
    MAX_STEPS,
    TABLES,
    Phase,
)

from ..base import Engine
from ..layout import Array
from ..state import State, cells, width
from .fields import (
    CHEAT,
    MOST_TABLES,
    RAISE,
    SMALLEST_CHIP,
    Moment,
    begin_phase,
    clear_round,
    moments,
)
from .observer import VabanqueObserver
from .reveals import card_tables, remember_cards, remember_habits
from .view import picture, write_view

# The first action of each phase.
FIRST = {"start": 0, "chips": MOST_TABLES, "cards": 2 * MOST_TABLES, "walk": 5 * MOST_TABLES}


class VabanqueEngine(Engine):
    """This engine plays Vabanque. Each of its games has its own order of play."""

    observer = VabanqueObserver
    write_view = staticmethod(write_view)
    picture = staticmethod(picture)
    moves = (
        *(StartMove(action="start", table=table) for table in range(MOST_TABLES)),
        *(ChipMove(action="chip", table=table) for table in range(MOST_TABLES)),
        *(CardMove(action="card", card=c, table=t) for c in CARDS for t in range(MOST_TABLES)),
        *(WalkMove(action="walk", steps=steps) for steps in range(MAX_STEPS + 1)),
    )

    def __init__(self, setup: Setup, state: State, step: int, rng: np.random.Generator) -> None:
        super().__init__(setup, state, step, rng)
        self._moments = moments(setup.players, setup.options["free_start"])
        self._tables = TABLES[setup.players]
        self._order = state.seats["place"].argsort(axis=0)  # [places, games]

    def take(self, games: Array) -> Self:
        taken = super().take(games)
        taken._order = self._order[:, games]
        return taken

    @property
    def moment(self) -> Moment:
        return self._moments[self.step]

    @property
    def length(self) -> int:
        return len(self._moments)

    @property
    def round_end(self) -> int:
        return bisect(self._moments, self.moment.round, key=lambda moment: moment.round)

    def to_move(self) -> Array:
        seats: Array = self._order[self.moment.place].copy()
        return seats

    def mask(self) -> Array:
        phase = self.moment.phase
        masks = _masks(phase, self._tables)
        if phase != "cards":
            return np.repeat(masks[:1], len(self.games), axis=0)
        hand, at = cells(self.state.secret, "hand"), self._rows() * width(self.state.secret)
        mask: Array = masks.take(hand[at] + 2 * hand[1:][at] + 4 * hand[2:][at], axis=0)
        return mask

    def scores(self) -> Array:
        return self.state.seats["money"].T.astype(np.int64) * (CHIP_PAYS * SMALLEST_CHIP)

    def play(self, actions: Array) -> None:
        number, phase, lap, _ = self.moment
        common, secret, seats = self.state.common, self.state.secret, self.state.seats
        rows, choice = self._rows(), actions - FIRST[phase]
        own = rows * width(seats)
        if phase == "chips":
            chip = CHIP_VALUE[number] // SMALLEST_CHIP
            cells(common, "chips")[self.games * width(common) + choice] += chip
            cells(seats, "chips_left")[own] -= 1
            if self.keeps_habits:
                cells(seats, "chips_placed")[own + choice] += 1
        elif phase == "cards":
            kind, hidden = choice // MOST_TABLES, rows * width(secret)
            table = choice - kind * MOST_TABLES
            cells(secret, "hand")[hidden + kind] = 0
            cells(secret, "laid_as")[hidden + kind] = lap + 1
            cells(secret, "laid")[hidden + choice] = 1
            cells(seats, "cards")[own + table] += 1
            cells(seats, "card_tables")[own + lap] = table + 1
        else:
            table = choice
            if phase == "walk":
                start = cells(seats, "table")[own] - 1
                table = (start + choice) % self._tables
                cells(seats, "pawn")[own + start] = 0
                cells(seats, "walked")[own] = 1
                cells(seats, "steps")[own] = choice
            cells(seats, "pawn")[own + table] = 1
            cells(seats, "table")[own] = table + 1
        self.step += 1
        if self.is_over or self.moment.round > number:
            self._end_round(number)
        if not self.is_over and self.moment.phase != phase:
            begin_phase(self.state, self.moment)

    def _rows(self) -> Array:
        """Return each mover's index into the flattened seats."""
        rows: Array = self._order[self.moment.place] * len(self.games) + self.games
        return rows

    def _end_round(self, number: int) -> None:
        seats, cards = self.state.seats, card_tables(self.state)
        pawns = seats["table"] - 1
        raises = (cards[RAISE][:, None] == pawns).sum(axis=0, dtype=np.int16)
        worth = self.state.common["chips"][self.games, pawns] * (1 + raises)
        # [the cheat's seat, the pawn's seat, games]
        steals = (cards[CHEAT][:, None] == pawns) & ~np.eye(len(seats), dtype=bool)[:, :, None]
        money = seats["money"] + worth * ~steals.any(axis=0)
        money += (steals * worth).sum(axis=1, dtype=np.int16)
        seats["money"] = money
        if self.is_over:
            return
        remember_cards(self.state, number, cards)
        if self.keeps_habits:
            remember_habits(self.state, cards)
        rank = money * np.int32(len(seats)) - seats["place"]
        places = (rank[:, None] > rank).sum(axis=0)
        seats["place"] = places + 1
        self._order[places, self.games] = np.arange(len(seats))[:, None]
        clear_round(self.state, number + 1)


@cache
def _masks(phase: Phase, tables: int) -> Array:
    """Return a mask for each hand. A hand is a bit set, in which bit 0 is the raise."""
    masks, first = np.zeros((1 << len(CARDS), len(VabanqueEngine.moves)), bool), FIRST[phase]
    if phase == "cards":
        for hand, kind in np.ndindex(len(masks), len(CARDS)):
            at = first + kind * MOST_TABLES
            masks[hand, at : at + tables] = hand >> kind & 1
    else:
        masks[:, first : first + (MAX_STEPS + 1 if phase == "walk" else tables)] = True
    return masks
