"""Riffifi's move and events, as PROTOCOL.md gives them."""

from typing import Literal, TypedDict

from ..base import TimeoutEvent
from .cards import Card, Colour


class RiffifiMove(TypedDict):
    """The only move: plays a card from the hand."""

    action: Literal["play"]
    colour: Colour
    value: int


class RoundEvent(TypedDict):
    """New hands are dealt. `order` lists the seats from the one that starts."""

    kind: Literal["round"]
    round: int
    order: list[int]


class PlayEvent(TypedDict):
    """A card was played face up."""

    kind: Literal["play"]
    seat: int
    colour: Colour
    value: int


class KnockOutEvent(TypedDict):
    """This card of `seat` is turned down by a lower one of seat `by`. It follows a `play`."""

    kind: Literal["knock_out"]
    seat: int
    colour: Colour
    value: int
    by: int


class CollectEvent(TypedDict):
    """A face-up card pays `amount` chips, which is less than `value` if nobody can pay."""

    kind: Literal["collect"]
    seat: int
    colour: Colour
    value: int
    amount: int
    from_supply: int
    from_seats: list[int]


class ScoreEvent(TypedDict):
    """A round ends, with the chips that each seat holds."""

    kind: Literal["score"]
    round: int
    points: list[int]


RiffifiEvent = RoundEvent | PlayEvent | KnockOutEvent | CollectEvent | ScoreEvent | TimeoutEvent


def move_for(card: Card) -> RiffifiMove:
    return {"action": "play", **card.wire()}
