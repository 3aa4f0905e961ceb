"""Riffifi's state, from its events."""

from collections.abc import Sequence

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, View
from vabanque_protocol.games.riffifi.cards import COLOURS, Card
from vabanque_protocol.games.riffifi.events import CollectEvent, riffifi_events

from ..base import Observer
from .fields import LAYOUT, PLAYED, clear_round, stage


class RiffifiObserver(Observer):
    """Owns the state of one game of Riffifi, as its events tell it."""

    layout = LAYOUT

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.state.seats["present"] = 1
        for option in ("last_cards_pay", "pass_hands"):
            self.state.common[option] = setup.options[option]
        self._begin_round(1)

    def follow(self, events: Sequence[Event]) -> None:
        for event in riffifi_events(events):
            if event["kind"] == "play":
                self._play(event["seat"], *Card.of(event))
            elif event["kind"] == "knock_out":
                self._turn_down(event["seat"], *Card.of(event))
            elif event["kind"] == "collect":
                self._collect(event)
            elif event["kind"] == "score":
                self.state.seats["points"][:, 0] += event["points"]
            elif event["kind"] == "round":
                self._begin_round(event["round"])

    def tell(self, seat: int, private: View) -> None:
        hand = self.state.secret["hand"][seat, 0]
        hand[:] = 0
        for card in private["hand"]:
            hand[COLOURS.index(card["colour"]), card["value"] - 1] = 1

    def _begin_round(self, number: int) -> None:
        options = self.setup.options
        clear_round(self.state, number, options["rounds"], options["pass_hands"])
        self._turn = 0

    def _play(self, seat: int, colour: int, value: int) -> None:
        common, own = self.state.common[0], self.state.seats[seat, 0]
        face_up, played, spared = common["face_up"], common["played"], own["spared"]
        found, times = face_up.tolist(), played[colour].tolist()
        up = found[colour]
        knocked_out = up if value < up else 0
        habit = (1, value, knocked_out, 0 < up < value, all(times[: value - 1]), all(times[value:]))
        own["habits"][stage(self._turn, self.setup.players)] += habit
        found[colour] -= knocked_out
        spared[:] = list(map(max, spared.tolist(), found))
        self._turn += 1
        self.step += 1
        played[colour, value - 1] = self._turn
        own["cards"][colour, value - 1] = PLAYED
        own["hand_size"] -= 1
        own["face_up"][colour] = value
        face_up[colour] = min(up or value, value)

    def _turn_down(self, seat: int, colour: int, value: int) -> None:
        self.state.seats["face_up"][seat, 0, colour] = 0
        if self.state.common["face_up"][0, colour] == value:
            self.state.common["face_up"][0, colour] = 0

    def _collect(self, event: CollectEvent) -> None:
        colour, value = Card.of(event)
        self._turn_down(event["seat"], colour, value)
        self.state.common["supply"][0, colour] -= event["from_supply"]
        loot = self.state.seats["loot"]
        loot[event["seat"], 0, colour] += event["amount"]
        for payer, paid in enumerate(event["from_seats"]):
            if paid:
                loot[payer, 0, colour] -= paid
