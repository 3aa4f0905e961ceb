"""This module builds Vabanque's state from its events."""

from array import array
from collections.abc import Iterable, Sequence
from typing import cast

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, View
from vabanque_protocol.games.vabanque.events import RevealedCard, VabanqueEvent
from vabanque_protocol.games.vabanque.rules import (
    CARDS,
    CHIP_PAYS,
    ROUNDS,
    TABLES,
    reach,
    starting_pawns,
)

from ..observer import Observer, zeros
from ..state import offsets
from .fields import LAYOUT, MOST_TABLES, PHASES, SMALLEST_CHIP, clear_round, moments

_COMMON, _SECRET, _SEAT = offsets(LAYOUT.common), offsets(LAYOUT.secret), offsets(LAYOUT.seat)
_SPOTS = LAYOUT.seat["table_habit"].shape[1]
_NO_TABLE = zeros(MOST_TABLES)
_NOTHING_LAID = array(_NO_TABLE.typecode, [1] * len(CARDS)) + zeros(len(CARDS) * (1 + MOST_TABLES))


class VabanqueObserver(Observer):
    """This observer builds the state of one game of Vabanque from its events."""

    layout = LAYOUT

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._moments = moments(setup.players, setup.options["free_start"])
        self.state.seats["present"] = 1
        self.state.common["tables"][0, : TABLES[setup.players]] = 1
        if not setup.options["free_start"]:
            for seat, table in enumerate(starting_pawns(setup.players)):
                self._put_pawn(seat, table)
        self._begin_round(1, range(setup.players))
        self._begin_phase()

    def follow(self, events: Sequence[Event]) -> None:
        for event in cast("Sequence[VabanqueEvent]", events):
            if self._apply_move(event):
                self.step += 1
                if self.step < len(self._moments) and self._moments[self.step].starts_phase:
                    self._begin_phase()
            elif event["kind"] == "round" and event["round"] > 1:
                self._begin_round(event["round"], event["order"])
            elif event["kind"] == "reveal":
                self._reveal(event["cards"])
            elif event["kind"] == "payout":
                amount = event["amount"] // (CHIP_PAYS * SMALLEST_CHIP)
                self._numbers[self._seat_at[event["seat"]] + _SEAT["money"]] += amount

    def set_private(self, seat: int, private: View) -> None:
        numbers, secret = self._numbers, self._secret_at[seat]
        numbers[secret : secret + len(_NOTHING_LAID)] = _NOTHING_LAID
        for lap, card in enumerate(private["laid"], start=1):
            kind = CARDS.index(card["card"])
            numbers[secret + _SECRET["hand"] + kind] = 0
            numbers[secret + _SECRET["laid_as"] + kind] = lap
            numbers[secret + _SECRET["laid"] + MOST_TABLES * kind + card["table"]] = 1
        self.untold.discard(seat)

    def _apply_move(self, event: VabanqueEvent) -> bool:
        """Apply the event if it is a move, and return whether it was."""
        numbers = self._numbers
        if event["kind"] == "chip":
            own, table = self._seat_at[event["seat"]], event["table"]
            numbers[_COMMON["chips"] + table] += event["value"] // SMALLEST_CHIP
            numbers[own + _SEAT["chips_placed"] + table] += 1
            numbers[own + _SEAT["chips_left"]] -= 1
        elif event["kind"] == "card":
            own, table = self._seat_at[event["seat"]], event["table"]
            numbers[own + _SEAT["cards"] + table] += 1
            numbers[own + _SEAT["card_tables"] + self._moments[self.step].lap] = table + 1
            self.untold.add(event["seat"])
        elif event["kind"] == "walk":
            own = self._seat_at[event["seat"]]
            self._put_pawn(event["seat"], event["table"])
            numbers[own + _SEAT["walked"]] = 1
            numbers[own + _SEAT["steps"]] = event["steps"]
        elif event["kind"] == "start":
            self._put_pawn(event["seat"], event["table"])
        else:
            return False
        return True

    def _begin_round(self, number: int, order: Iterable[int]) -> None:
        clear_round(self.state, number)
        for place, seat in enumerate(order, start=1):
            self._numbers[self._seat_at[seat] + _SEAT["place"]] = place

    def _begin_phase(self) -> None:
        for at, phase in enumerate(PHASES, _COMMON["phase"]):
            self._numbers[at] = phase == self._moments[self.step].phase

    def _put_pawn(self, seat: int, table: int) -> None:
        numbers, own = self._numbers, self._seat_at[seat]
        pawn = own + _SEAT["pawn"]
        numbers[pawn : pawn + MOST_TABLES] = _NO_TABLE
        numbers[pawn + table] = 1
        numbers[own + _SEAT["table"]] = table + 1

    def _reveal(self, cards: Sequence[RevealedCard]) -> None:
        self.untold.update(range(self.setup.players))
        number = self._moments[self.step - 1].round
        if number < ROUNDS:
            for seat in range(self.setup.players):
                self._remember(seat, number, cards)

    def _remember(self, seat: int, number: int, cards: Sequence[RevealedCard]) -> None:
        """Record where the seat's cards lay in this round, and update its habits.

        reveals.py does the same in numpy, which for one game is several times as slow.
        """
        numbers, own, tables = self._numbers, self._seat_at[seat], TABLES[self.setup.players]
        chips = numbers[_COMMON["chips"] : _COMMON["chips"] + tables]
        stop = numbers[own + _SEAT["table"]] - 1
        in_reach = reach((stop - numbers[own + _SEAT["steps"]]) % tables, tables)
        richest = max(in_reach, key=chips.__getitem__)
        for lap, card in enumerate(card for card in cards if card["seat"] == seat):
            kind, table = CARDS.index(card["card"]), card["table"]
            spot = chips[table] < chips[richest] if table in in_reach else 2
            numbers[own + _SEAT["reveals"] + len(CARDS) * (number - 1) + kind] = table + 1
            numbers[own + _SEAT["order_habit"] + len(CARDS) * kind + lap] += 1
            numbers[own + _SEAT["table_habit"] + _SPOTS * kind + spot] += 1
            numbers[own + _SEAT["follow_habit"] + kind] += table == stop
        rivals = [card["table"] for card in cards if card["seat"] != seat]
        walk = chips[stop] == chips[richest], rivals.count(stop), rivals.count(richest)
        for at, more in enumerate(walk, own + _SEAT["walk_habit"]):
            numbers[at] += more
