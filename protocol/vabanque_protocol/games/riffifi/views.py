"""This module defines the public and private views that clients get of a Riffifi position."""

from typing import TypedDict

from .cards import COLOURS, Card, Colour, WireCard
from .rules import Position


class PlayedCard(TypedDict):
    """This is a played card, with the seat that played it."""

    seat: int
    colour: Colour
    value: int


class RiffifiView(TypedDict):
    """This view is the public part of a Riffifi position, sent to every player and watcher."""

    round: int
    rounds: int
    supply: dict[str, int]
    loot: list[dict[str, int]]
    face_up: list[PlayedCard]
    played: list[PlayedCard]
    hand_sizes: list[int]
    points: list[int]


class RiffifiPrivate(TypedDict):
    """This view is the secret part of a Riffifi position that one seat receives: its hand."""

    hand: list[WireCard]


def view(position: Position) -> RiffifiView:
    return {
        "round": position.round,
        "rounds": len(position.deals),
        "supply": {name: position.supply(colour) for colour, name in enumerate(COLOURS)},
        "loot": [
            dict(zip(COLOURS, held, strict=True)) for held in zip(*position.loot, strict=True)
        ],
        "face_up": [_played(seat, card) for seat, card in enumerate(position.face_up) if card],
        "played": [_played(seat, card) for seat, card in position.played],
        "hand_sizes": [len(hand) for hand in position.hands],
        "points": list(position.points),
    }


def private(position: Position, seat: int) -> RiffifiPrivate:
    return {
        "hand": [
            {"colour": COLOURS[colour], "value": value} for colour, value in position.hands[seat]
        ]
    }


def _played(seat: int, card: Card) -> PlayedCard:
    return {"seat": seat, "colour": COLOURS[card.colour], "value": card.value}
