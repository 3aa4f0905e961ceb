"""Rules of thumb: what a card wins now, what it spoils, and what it would be worth if kept.

The weights come from hill-climbing against `greedy` and against earlier weights.
"""

from vabanque_protocol.games.base import Move

from ...api import RiffifiTurn
from ..budget import Budget
from .counting import Count, best_card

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


def choose(turn: RiffifiTurn, budget: Budget) -> Move:
    turns = _TURNS[len(turn.legal)]

    def worth(card: Count) -> float:
        now = _CLEARS * card.mine
        if card.stays_up:
            survives = max(0.0, _SURVIVES - _TEMPTS * card.value) ** card.below
            now += card.value * survives * _KEPT**card.theirs + _SPOILS * card.up
        later = _HELD * card.value * _DOUBTED**card.below + _THREATENS * card.theirs
        return round(1000 * float(now - later * (1 - 1 / turns**_HASTE)))

    return best_card(turn, worth)
