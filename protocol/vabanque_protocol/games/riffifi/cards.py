"""This module defines Riffifi's forty cards, and how they are dealt."""

from collections.abc import Mapping
from random import Random
from typing import Any, Literal, NamedTuple, TypedDict

from ...errors import bad_request
from ...validation import between, mapping, one_of

Colour = Literal["red", "yellow", "blue", "orange", "green"]

COLOURS: tuple[Colour, ...] = ("red", "yellow", "blue", "orange", "green")
HIGHEST = 8


class WireCard(TypedDict):
    """This is a card in the form that views, moves and events use on the wire."""

    colour: Colour
    value: int


class Card(NamedTuple):
    """This is a card in the compact, sortable form that the rules use."""

    colour: int  # an index into COLOURS, so that cards sort as a hand is shown
    value: int

    @classmethod
    def of(cls, card: WireCard) -> "Card":
        return DECK[HIGHEST * COLOURS.index(card["colour"]) + card["value"] - 1]

    @classmethod
    def read(cls, source: Mapping[str, Any]) -> "Card":
        """Parse a card from an untrusted map, or raise `Refusal`."""
        colour = COLOURS.index(one_of("colour", source.get("colour"), COLOURS))
        return DECK[HIGHEST * colour + between("value", source.get("value"), 1, HIGHEST) - 1]

    def wire(self) -> WireCard:
        return {"colour": COLOURS[self.colour], "value": self.value}

    def __str__(self) -> str:
        return f"{COLOURS[self.colour]} {self.value}"


Hand = tuple[Card, ...]
Deal = tuple[Hand, ...]

DECK = tuple(
    Card(colour, value) for colour in range(len(COLOURS)) for value in range(1, HIGHEST + 1)
)


def deal(players: int, rng: Random) -> Deal:
    size = len(DECK) // players
    deck = rng.sample(DECK, len(DECK))
    return tuple(tuple(sorted(deck[seat * size : (seat + 1) * size])) for seat in range(players))


def read_deal(hands: object, players: int) -> Deal:
    """Parse a deal from a record, or raise `Refusal`."""
    size = len(DECK) // players
    if (
        type(hands) is list
        and len(hands) == players
        and all(type(hand) is list and len(hand) == size for hand in hands)
    ):
        read = tuple(tuple(sorted(Card.read(mapping("deals", c)) for c in hand)) for hand in hands)
        if len({card for hand in read for card in hand}) == players * size:
            return read
    raise bad_request(f"Each of `deals` must be {players} hands of {size} cards, none twice.")
