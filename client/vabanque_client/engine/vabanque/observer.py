"""Vabanque's state, from its events."""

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

from ..base import Observer
from .fields import LAYOUT, SMALLEST_CHIP, begin_phase, clear_round, moments
from .reveals import card_tables, remember_round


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
                self.state.seats["money"][event["seat"], 0] += amount
            elif self._moved(event):
                self.step += 1
                if self.step < len(self._moments) and self._moments[self.step][2:] == (0, 0):
                    begin_phase(self.state, self._moments[self.step])

    def tell(self, seat: int, private: View) -> None:
        self._lay(seat, private["laid"])

    def _moved(self, event: VabanqueEvent) -> bool:
        """Whether the event is a move."""
        seats = self.state.seats
        if event["kind"] == "chip":
            self.state.common["chips"][0, event["table"]] += event["value"] // SMALLEST_CHIP
            seats["chips_placed"][event["seat"], 0, event["table"]] += 1
            seats["chips_left"][event["seat"], 0] -= 1
        elif event["kind"] == "card":
            seats["cards"][event["seat"], 0, event["table"]] += 1
            lap = self._moments[self.step].lap
            seats["card_tables"][event["seat"], 0, lap] = event["table"] + 1
        elif event["kind"] == "walk":
            self._put_pawn(event["seat"], event["table"])
            seats["walked"][event["seat"], 0] = 1
            seats["steps"][event["seat"], 0] = event["steps"]
        elif event["kind"] == "start":
            self._put_pawn(event["seat"], event["table"])
        else:
            return False
        return True

    def _begin_round(self, number: int, order: Iterable[int]) -> None:
        clear_round(self.state, number)
        for place, seat in enumerate(order, start=1):
            self.state.seats["place"][seat, 0] = place

    def _put_pawn(self, seat: int, table: int) -> None:
        own = self.state.seats[seat, 0]
        own["pawn"] = 0
        own["pawn"][table] = 1
        own["table"] = table + 1

    def _lay(self, seat: int, cards: Iterable[OwnCard | RevealedCard]) -> None:
        secret = self.state.secret[seat, 0]
        hand, laid_as, laid = secret["hand"], secret["laid_as"], secret["laid"]
        hand[:] = 1
        laid_as[:] = laid[:] = 0
        for lap, card in enumerate(cards, start=1):
            kind = CARDS.index(card["card"])
            hand[kind], laid_as[kind], laid[kind, card["table"]] = 0, lap, 1

    def _reveal(self, cards: Sequence[RevealedCard]) -> None:
        for seat in range(self.setup.players):
            self._lay(seat, (card for card in cards if card["seat"] == seat))
        remember_round(self.state, self._moments[self.step - 1].round, card_tables(self.state))
