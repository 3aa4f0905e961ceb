"""Riffifi's state, from its events."""

from array import array
from collections.abc import Sequence

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, View
from vabanque_protocol.games.riffifi.cards import COLOURS, DECK, HIGHEST
from vabanque_protocol.games.riffifi.events import CollectEvent, riffifi_events

from ..base import Observer, offsets
from .fields import LAYOUT, PLAYED, clear_round, stage

_COMMON, _SEAT = offsets(LAYOUT.common), offsets(LAYOUT.seat)
_HAND = offsets(LAYOUT.secret)["hand"]
_HABITS = LAYOUT.seat["habits"].shape[1]
_COLOUR = {name: colour for colour, name in enumerate(COLOURS)}
_NO_CARDS = array("h", [0]) * len(DECK)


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
                self._play(event["seat"], _COLOUR[event["colour"]], event["value"])
            elif event["kind"] == "knock_out":
                self._turn_down(event["seat"], _COLOUR[event["colour"]], event["value"])
            elif event["kind"] == "collect":
                self._collect(event)
            elif event["kind"] == "score":
                self.state.seats["points"][:, 0] += event["points"]
            elif event["kind"] == "round":
                self._begin_round(event["round"])

    def tell(self, seat: int, private: View) -> None:
        numbers, hand = self._numbers, self._secret_at[seat] + _HAND
        numbers[hand : hand + len(DECK)] = _NO_CARDS
        for card in private["hand"]:
            numbers[hand + HIGHEST * _COLOUR[card["colour"]] + card["value"] - 1] = 1

    def _begin_round(self, number: int) -> None:
        options = self.setup.options
        clear_round(self.state, number, options["rounds"], options["pass_hands"])
        self._turn = 0

    def _play(self, seat: int, colour: int, value: int) -> None:
        numbers, own, face_up = self._numbers, self._seat_at[seat], _COMMON["face_up"]
        up = numbers[face_up + colour]
        knocked_out = up if value < up else 0
        first = _COMMON["played"] + HIGHEST * colour
        played = first + value - 1
        lowest, highest = all(numbers[first:played]), all(numbers[played + 1 : first + HIGHEST])
        habits = own + _SEAT["habits"] + _HABITS * stage(self._turn, self.setup.players)
        for at, more in enumerate((1, value, knocked_out, 0 < up < value, lowest, highest), habits):
            numbers[at] += more
        numbers[face_up + colour] -= knocked_out
        for at, found in enumerate(
            numbers[face_up : face_up + len(COLOURS)], own + _SEAT["spared"]
        ):
            if found > numbers[at]:
                numbers[at] = found
        self._turn += 1
        self.step += 1
        numbers[played] = self._turn
        numbers[own + _SEAT["cards"] + HIGHEST * colour + value - 1] = PLAYED
        numbers[own + _SEAT["hand_size"]] -= 1
        numbers[own + _SEAT["face_up"] + colour] = value
        numbers[face_up + colour] = up if 0 < up < value else value

    def _turn_down(self, seat: int, colour: int, value: int) -> None:
        numbers = self._numbers
        numbers[self._seat_at[seat] + _SEAT["face_up"] + colour] = 0
        if numbers[_COMMON["face_up"] + colour] == value:
            numbers[_COMMON["face_up"] + colour] = 0

    def _collect(self, event: CollectEvent) -> None:
        numbers, seats, colour = self._numbers, self._seat_at, _COLOUR[event["colour"]]
        self._turn_down(event["seat"], colour, event["value"])
        numbers[_COMMON["supply"] + colour] -= event["from_supply"]
        loot = _SEAT["loot"] + colour
        numbers[seats[event["seat"]] + loot] += event["amount"]
        for payer, paid in enumerate(event["from_seats"]):
            if paid:
                numbers[seats[payer] + loot] -= paid
