"""Vabanque's moves and events, as PROTOCOL.md gives them."""

from collections.abc import Sequence
from typing import Literal, TypedDict, cast

from ..base import Event, TimeoutEvent

CardName = Literal["raise", "cheat", "bluff"]


class StartMove(TypedDict):
    """The move that picks the table where the pawn starts."""

    action: Literal["start"]
    table: int


class ChipMove(TypedDict):
    """The move that puts one of this round's chips on a table."""

    action: Literal["chip"]
    table: int


class CardMove(TypedDict):
    """The move that lays a card face down at a table."""

    action: Literal["card"]
    card: CardName
    table: int


class WalkMove(TypedDict):
    """The move that walks the pawn clockwise."""

    action: Literal["walk"]
    steps: int


VabanqueMove = StartMove | ChipMove | CardMove | WalkMove


class RoundEvent(TypedDict):
    """The event that a round began. `order` lists the seats in their order of play."""

    kind: Literal["round"]
    round: int
    order: list[int]


class StartEvent(TypedDict):
    """The event that a pawn was put on its first table."""

    kind: Literal["start"]
    seat: int
    table: int


class ChipEvent(TypedDict):
    """The event that a chip was put on a table."""

    kind: Literal["chip"]
    seat: int
    table: int
    value: int


class CardEvent(TypedDict):
    """The event that a card was laid. Which card it is stays secret until the reveal."""

    kind: Literal["card"]
    seat: int
    table: int


class WalkEvent(TypedDict):
    """The event that a pawn walked to `table`."""

    kind: Literal["walk"]
    seat: int
    steps: int
    table: int


class RevealedCard(TypedDict):
    """A card in a `RevealEvent`, with its owner and its table."""

    seat: int
    table: int
    card: CardName


class RevealEvent(TypedDict):
    """The event that the round's cards were turned up. They are listed in the order laid."""

    kind: Literal["reveal"]
    cards: list[RevealedCard]


class PayoutEvent(TypedDict):
    """The event that `seat` was paid for the pawn of seat `pawn`. They differ after a cheat."""

    kind: Literal["payout"]
    seat: int
    amount: int
    table: int
    pawn: int


VabanqueEvent = (
    RoundEvent
    | StartEvent
    | ChipEvent
    | CardEvent
    | WalkEvent
    | RevealEvent
    | PayoutEvent
    | TimeoutEvent
)


def vabanque_events(events: Sequence[Event]) -> Sequence[VabanqueEvent]:
    """Cast events without checking them. Callers must skip kinds that a later server adds."""
    return cast(Sequence[VabanqueEvent], events)
