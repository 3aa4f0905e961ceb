"""This module defines the public and private views that clients get of a Vabanque position."""

from typing import TypedDict

from .events import CardName
from .rules import CHIP_VALUE, CHIPS_EACH, Phase, Position


class FaceDown(TypedDict):
    """This is a laid card in the public view, which does not say which card it is."""

    seat: int
    table: int


class OwnCard(TypedDict):
    """This is a laid card in its owner's private view."""

    card: CardName
    table: int


class VabanqueView(TypedDict):
    """This view is the public part of a Vabanque position, sent to every player and watcher."""

    round: int
    phase: Phase
    order: list[int]
    chips: list[int]
    chip_value: int
    chips_left: list[int]
    cards: list[FaceDown]
    pawns: list[int]
    money: list[int]


class VabanquePrivate(TypedDict):
    """This view is the secret part of a Vabanque position that one seat receives: its own cards."""

    hand: list[CardName]
    laid: list[OwnCard]


def view(position: Position) -> VabanqueView:
    return {
        "round": position.round,
        "phase": position.phase,
        "order": list(position.order),
        "chips": list(position.chips),
        "chip_value": CHIP_VALUE[position.round],
        "chips_left": _chips_left(position),
        "cards": [{"seat": seat, "table": table} for seat, table, _ in position.cards],
        "pawns": list(position.pawns),
        "money": list(position.money),
    }


def private(position: Position, seat: int) -> VabanquePrivate:
    laid: list[OwnCard] = [
        {"card": card, "table": table} for owner, table, card in position.cards if owner == seat
    ]
    return {"hand": position.hand(seat), "laid": laid}


def _chips_left(position: Position) -> list[int]:
    players = len(position.order)
    if position.phase not in ("start", "chips"):
        return [0] * players
    laps, extra = divmod(position.turn if position.phase == "chips" else 0, players)
    left = [CHIPS_EACH[position.round] - laps] * players
    for seat in position.order[:extra]:
        left[seat] -= 1
    return left
