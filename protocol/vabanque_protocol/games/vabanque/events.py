"""This module defines Vabanque's moves and events, as PROTOCOL.md gives them."""

from collections.abc import Sequence
from typing import Literal, TypedDict, cast

from ..base import Event, TimeoutEvent

CardName = Literal["raise", "cheat", "bluff"]


class StartMove(TypedDict):
    """This move picks the table where the pawn starts."""

    action: Literal["start"]
    table: int


class ChipMove(TypedDict):
    """This move puts one of this round's chips on a table."""

    action: Literal["chip"]
    table: int


class CardMove(TypedDict):
    """This move lays a card face down at a table."""

    action: Literal["card"]
    card: CardName
    table: int


class WalkMove(TypedDict):
    """This move walks the pawn clockwise."""

    action: Literal["walk"]
    steps: int


VabanqueMove = StartMove | ChipMove | CardMove | WalkMove


class RoundEvent(TypedDict):
    """This event says that a round began. `order` lists the seats in their order of play."""

    kind: Literal["round"]
    round: int
    order: list[int]


class StartEvent(TypedDict):
    """This event says that a pawn was put on its first table."""

    kind: Literal["start"]
    seat: int
    table: int


class ChipEvent(TypedDict):
    """This event says that a chip was put on a table."""

    kind: Literal["chip"]
    seat: int
    table: int
    value: int


class CardEvent(TypedDict):
    """This event says that a card was laid. Which card it is stays secret until the reveal."""

    kind: Literal["card"]
    seat: int
    table: int


class WalkEvent(TypedDict):
    """This event says that a pawn walked to `table`."""

    kind: Literal["walk"]
    seat: int
    steps: int
    table: int


class RevealedCard(TypedDict):
    """This is a card in a `RevealEvent`, with its owner and its table."""

    seat: int
    table: int
    card: CardName


class RevealEvent(TypedDict):
    """This event says that the round's cards were turned up. It lists them in the order laid."""

    kind: Literal["reveal"]
    cards: list[RevealedCard]


class PayoutEvent(TypedDict):
    """This event says `seat` was paid for the pawn of seat `pawn`. They differ after a cheat."""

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
