"""This module builds Riffifi's state from its events."""

from collections.abc import Sequence
from operator import itemgetter
from typing import cast

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, View
from vabanque_protocol.games.riffifi.cards import COLOURS, DECK, HIGHEST
from vabanque_protocol.games.riffifi.events import CollectEvent, RiffifiEvent

from ..observer import Observer, zeros
from ..state import offsets
from .fields import LAYOUT, PLAYED, clear_round, stage

_SUPPLY, _FACE_UP, _PLAYED = itemgetter("supply", "face_up", "played")(offsets(LAYOUT.common))
_HAND = offsets(LAYOUT.secret)["hand"]
_POINTS, _HAND_SIZE, _LOOT, _OWN_FACE_UP, _SPARED, _HABITS, _CARDS = itemgetter(
    "points", "hand_size", "loot", "face_up", "spared", "habits", "cards"
)(offsets(LAYOUT.seat))
_HABITS_A_STAGE = LAYOUT.seat["habits"].shape[1]
_COLOUR = {name: colour for colour, name in enumerate(COLOURS)}
_NO_CARDS = zeros(len(DECK))


class RiffifiObserver(Observer):
    """This observer builds the state of one game of Riffifi from its events."""

    layout = LAYOUT

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        state = self.state
        state.seats["present"] = 1
        for option in ("last_cards_pay", "pass_hands"):
            state.common[option] = setup.options[option]
        self._habits_at = [  # by turn
            _HABITS + _HABITS_A_STAGE * stage(turn, setup.players) for turn in range(len(DECK))
        ]
        self._begin_round(1)

    def follow(self, events: Sequence[Event]) -> None:
        for event in cast("Sequence[RiffifiEvent]", events):
            if event["kind"] == "play":
                self._play(event["seat"], _COLOUR[event["colour"]], event["value"])
            elif event["kind"] == "collect":
                self._collect(event)
            elif event["kind"] == "knock_out":
                self._turn_down(event["seat"], _COLOUR[event["colour"]], event["value"])
            elif event["kind"] == "score":
                for own, points in zip(self._seat_at, event["points"], strict=True):
                    self._numbers[own + _POINTS] += points
            elif event["kind"] == "round" and event["round"] > 1:
                self._begin_round(event["round"])

    def set_private(self, seat: int, private: View) -> None:
        numbers, hand = self._numbers, self._secret_at[seat] + _HAND
        numbers[hand : hand + len(DECK)] = _NO_CARDS
        for card in private["hand"]:
            numbers[hand + HIGHEST * _COLOUR[card["colour"]] + card["value"] - 1] = 1
        self.untold.discard(seat)

    def _begin_round(self, number: int) -> None:
        options = self.setup.options
        clear_round(self.state, number, options["rounds"], options["pass_hands"])
        self._turn = 0
        self._face_up: dict[int, int] = {}  # values by colour
        self.untold.update(range(self.setup.players))

    def _play(self, seat: int, colour: int, value: int) -> None:
        numbers, own, face_up = self._numbers, self._seat_at[seat], self._face_up
        card, up = HIGHEST * colour + value - 1, face_up.get(colour, 0)
        played, habits = _PLAYED + card, own + self._habits_at[self._turn]
        # The engine's `_note_habits` counts the same in numpy, which is slow for a single game.
        numbers[habits] += 1
        numbers[habits + 1] += value
        if value < up:
            numbers[habits + 2] += face_up.pop(colour)
        elif up:
            numbers[habits + 3] += 1
        if 0 not in numbers[played + 1 - value : played]:
            numbers[habits + 4] += 1
        if 0 not in numbers[played + 1 : played + 1 + HIGHEST - value]:
            numbers[habits + 5] += 1
        for other, spared in face_up.items():
            if spared > numbers[own + _SPARED + other]:
                numbers[own + _SPARED + other] = spared
        self.step += 1
        self._turn = numbers[played] = self._turn + 1
        numbers[own + _CARDS + card] = PLAYED
        numbers[self._secret_at[seat] + _HAND + card] = 0
        numbers[own + _HAND_SIZE] -= 1
        numbers[own + _OWN_FACE_UP + colour] = value
        numbers[_FACE_UP + colour] = face_up.setdefault(colour, value)

    def _turn_down(self, seat: int, colour: int, value: int) -> None:
        self._numbers[self._seat_at[seat] + _OWN_FACE_UP + colour] = 0
        if self._face_up.get(colour) == value:
            del self._face_up[colour]
            self._numbers[_FACE_UP + colour] = 0

    def _collect(self, event: CollectEvent) -> None:
        numbers, seat, colour = self._numbers, event["seat"], _COLOUR[event["colour"]]
        self._turn_down(seat, colour, event["value"])
        numbers[_SUPPLY + colour] -= event["from_supply"]
        numbers[self._seat_at[seat] + _LOOT + colour] += event["amount"]
        if event["amount"] > event["from_supply"]:
            for payer, paid in zip(self._seat_at, event["from_seats"], strict=True):
                numbers[payer + _LOOT + colour] -= paid
