"""Counts the cards around each one in a hand, for the rules of thumb."""

from collections.abc import Callable
from typing import NamedTuple

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.riffifi.cards import HIGHEST

from ...api import RiffifiTurn


class Count(NamedTuple):
    """One card in hand, and the others of its colour."""

    value: int
    below: int  # unseen lower cards
    mine: int  # higher cards in hand
    theirs: int  # unseen higher cards
    up: int  # the value that lies face up, or 0

    @property
    def stays_up(self) -> bool:
        return not self.up or self.value < self.up


def counter(turn: RiffifiTurn) -> Callable[[Move], Count]:
    held = {(card["colour"], card["value"]) for card in turn.private["hand"]}
    seen = held | {(card["colour"], card["value"]) for card in turn.view["played"]}
    up = {card["colour"]: card["value"] for card in turn.view["face_up"]}

    def count(move: Move) -> Count:
        colour, value = move["colour"], move["value"]
        higher = [(colour, other) for other in range(value + 1, HIGHEST + 1)]
        return Count(
            value,
            below=sum((colour, other) not in seen for other in range(1, value)),
            mine=sum(card in held for card in higher),
            theirs=sum(card not in seen for card in higher),
            up=up.get(colour, 0),
        )

    return count


def best_card(turn: RiffifiTurn, worth: Callable[[Count], float]) -> Move:
    """Of equals the higher, and then the first."""
    count = counter(turn)
    return dict(max(turn.legal, key=lambda move: (worth(count(move)), move["value"])))
