"""This module implements Riffifi's `greedy` and `steady` strategies, which count cards."""

from collections.abc import Callable
from typing import NamedTuple

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.riffifi.cards import HIGHEST

from ...api import RiffifiTurn
from ..budget import Budget


class Count(NamedTuple):
    """This is a card in hand, with counts of the other cards of its colour."""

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
    """Return the card of the greatest worth. A tie goes to the higher card, then to the first."""
    count = counter(turn)
    return dict(max(turn.legal, key=lambda move: (worth(count(move)), move["value"])))


def greedy(turn: RiffifiTurn, budget: Budget) -> Move:
    """Play the highest safe card, or else the lowest card. This is the baseline."""
    return best_card(
        turn, lambda card: card.value * (1 if card.stays_up and not card.below else -1)
    )


# These weights come from hill-climbing against `greedy` and against earlier weights.
_SURVIVES = 0.41  # a card's chance to outlast each unseen lower one,
_TEMPTS = 0.1  # less this for each pip
_KEPT = 0.14  # the part of its chips that each unseen higher card leaves it
_SPOILS = 0.02  # for each pip knocked out
_CLEARS = 0.38  # for each higher card in hand, which it makes safer
_HELD = 0.79  # the part of its value that it promises for later,
_DOUBTED = 0.72  # times this for each unseen lower card,
_THREATENS = 0.19  # plus this for each unseen higher card
_HASTE = 1.38  # how fast that promise fades as the turns run out
# By the cards in hand: the turns left, coarsely.
_TURNS = (1, 1, 2, 3, 4, 4, 6, 6, 9, 9, 9, 9, 9, 9)


def steady(turn: RiffifiTurn, budget: Budget) -> Move:
    """Weigh what a card wins and spoils now against what it would be worth if kept."""
    turns = _TURNS[len(turn.legal)]

    def worth(card: Count) -> float:
        now = _CLEARS * card.mine
        if card.stays_up:
            survives = max(0.0, _SURVIVES - _TEMPTS * card.value) ** card.below
            now += card.value * survives * _KEPT**card.theirs + _SPOILS * card.up
        later = _HELD * card.value * _DOUBTED**card.below + _THREATENS * card.theirs
        return round(1000 * float(now - later * (1 - 1 / turns**_HASTE)))

    return best_card(turn, worth)
