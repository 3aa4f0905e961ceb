"""This module defines Riffifi's move and events, as PROTOCOL.md gives them."""

from typing import Literal, TypedDict

from ..base import TimeoutEvent
from .cards import Card, Colour


class RiffifiMove(TypedDict):
    """This move, the only one in Riffifi, plays a card from the hand."""

    action: Literal["play"]
    colour: Colour
    value: int


class RoundEvent(TypedDict):
    """This event says that new hands were dealt. `order` lists the seats in their order of play."""

    kind: Literal["round"]
    round: int
    order: list[int]


class PlayEvent(TypedDict):
    """This event says that a card was played face up."""

    kind: Literal["play"]
    seat: int
    colour: Colour
    value: int


class KnockOutEvent(TypedDict):
    """This event, after a `play`, says a lower card of seat `by` turned down this one of `seat`."""

    kind: Literal["knock_out"]
    seat: int
    colour: Colour
    value: int
    by: int


class CollectEvent(TypedDict):
    """This event says a face-up card paid `amount` chips: its `value`, unless chips ran out."""

    kind: Literal["collect"]
    seat: int
    colour: Colour
    value: int
    amount: int
    from_supply: int
    from_seats: list[int]


class ScoreEvent(TypedDict):
    """This event says that a round ended. `points` has the chips that each seat won in it."""

    kind: Literal["score"]
    round: int
    points: list[int]


RiffifiEvent = RoundEvent | PlayEvent | KnockOutEvent | CollectEvent | ScoreEvent | TimeoutEvent


def move_for(card: Card) -> RiffifiMove:
    return {"action": "play", **card.wire()}
