"""Vabanque's state, from its events."""

from array import array
from collections.abc import Iterable, Sequence

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, View
from vabanque_protocol.games.vabanque.events import (
    RevealedCard,
    VabanqueEvent,
    vabanque_events,
)
from vabanque_protocol.games.vabanque.rules import CARDS, CHIP_PAYS, TABLES, starting_pawns
from vabanque_protocol.games.vabanque.views import OwnCard

from ..base import Observer, offsets
from .fields import LAYOUT, MOST_TABLES, SMALLEST_CHIP, begin_phase, clear_round, moments
from .reveals import card_tables, remember_round

_COMMON, _SECRET, _SEAT = offsets(LAYOUT.common), offsets(LAYOUT.secret), offsets(LAYOUT.seat)
_NO_TABLE = array("h", [0]) * MOST_TABLES
_NOTHING_LAID = array("h", [1] * len(CARDS) + [0] * len(CARDS)) + _NO_TABLE * len(CARDS)


class VabanqueObserver(Observer):
    """Owns the state of one game of Vabanque, as its events tell it."""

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
        begin_phase(self.state, self._moments[0])

    def follow(self, events: Sequence[Event]) -> None:
        for event in vabanque_events(events):
            if event["kind"] == "round":
                self._begin_round(event["round"], event["order"])
            elif event["kind"] == "reveal":
                self._reveal(event["cards"])
            elif event["kind"] == "payout":
                amount = event["amount"] // (CHIP_PAYS * SMALLEST_CHIP)
                self._numbers[self._seat_at[event["seat"]] + _SEAT["money"]] += amount
            elif self._moved(event):
                self.step += 1
                if self.step < len(self._moments) and self._moments[self.step][2:] == (0, 0):
                    begin_phase(self.state, self._moments[self.step])

    def tell(self, seat: int, private: View) -> None:
        self._lay(seat, private["laid"])

    def _moved(self, event: VabanqueEvent) -> bool:
        """Whether the event is a move."""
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

    def _put_pawn(self, seat: int, table: int) -> None:
        numbers, own = self._numbers, self._seat_at[seat]
        pawn = own + _SEAT["pawn"]
        numbers[pawn : pawn + MOST_TABLES] = _NO_TABLE
        numbers[pawn + table] = 1
        numbers[own + _SEAT["table"]] = table + 1

    def _lay(self, seat: int, cards: Iterable[OwnCard | RevealedCard]) -> None:
        numbers, secret = self._numbers, self._secret_at[seat]
        numbers[secret : secret + len(_NOTHING_LAID)] = _NOTHING_LAID
        for lap, card in enumerate(cards, start=1):
            kind = CARDS.index(card["card"])
            numbers[secret + _SECRET["hand"] + kind] = 0
            numbers[secret + _SECRET["laid_as"] + kind] = lap
            numbers[secret + _SECRET["laid"] + MOST_TABLES * kind + card["table"]] = 1

    def _reveal(self, cards: Sequence[RevealedCard]) -> None:
        for seat in range(self.setup.players):
            self._lay(seat, (card for card in cards if card["seat"] == seat))
        state = self.state
        remember_round(state, self._moments[self.step - 1].round, card_tables(state))
