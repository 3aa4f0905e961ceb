"""The yardstick: the highest card that is safe, or else the lowest card."""

from vabanque_protocol.games.base import Move

from ...api import RiffifiTurn
from ..budget import Budget
from .counting import Count, best_card


def choose(turn: RiffifiTurn, budget: Budget) -> Move:
    return best_card(turn, _worth)


def _worth(card: Count) -> float:
    return card.value if card.stays_up and not card.below else -card.value
