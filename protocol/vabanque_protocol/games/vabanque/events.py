"""Vabanque's moves and events, as PROTOCOL.md gives them."""

from collections.abc import Sequence
from typing import Literal, TypedDict, cast

from ..base import Event, TimeoutEvent

CardName = Literal["raise", "cheat", "bluff"]


class StartMove(TypedDict):
    """Picks the table where the pawn starts."""

    action: Literal["start"]
    table: int


class ChipMove(TypedDict):
    """Puts one of this round's chips on a table."""

    action: Literal["chip"]
    table: int


class CardMove(TypedDict):
    """Lays a card face down at a table."""

    action: Literal["card"]
    card: CardName
    table: int


class WalkMove(TypedDict):
    """Walks the pawn clockwise."""

    action: Literal["walk"]
    steps: int


VabanqueMove = StartMove | ChipMove | CardMove | WalkMove


class RoundEvent(TypedDict):
    """A round begins, with the seats in their order of play."""

    kind: Literal["round"]
    round: int
    order: list[int]


class StartEvent(TypedDict):
    """A pawn was put on its first table."""

    kind: Literal["start"]
    seat: int
    table: int


class ChipEvent(TypedDict):
    """A chip was put on a table."""

    kind: Literal["chip"]
    seat: int
    table: int
    value: int


class CardEvent(TypedDict):
    """A card was laid. Which card it is stays secret until the reveal."""

    kind: Literal["card"]
    seat: int
    table: int


class WalkEvent(TypedDict):
    """A pawn walked, and now stands at `table`."""

    kind: Literal["walk"]
    seat: int
    steps: int
    table: int


class RevealedCard(TypedDict):
    """A card that has been turned up."""

    seat: int
    table: int
    card: CardName


class RevealEvent(TypedDict):
    """All of the round's cards are turned up, in the order in which they were laid."""

    kind: Literal["reveal"]
    cards: list[RevealedCard]


class PayoutEvent(TypedDict):
    """`seat` is paid the share of the pawn of seat `pawn`. They differ if `seat` cheated."""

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
    """Unchecked. A later server may send more kinds, which a reader must pass over."""
    return cast(Sequence[VabanqueEvent], events)
