"""The yardstick: the highest card that is safe, or else the lowest card."""

from ...api import RiffifiTurn
from ..budget import Advice, Budget
from .counting import Count, best_card


def advise(turn: RiffifiTurn, budget: Budget) -> Advice:
    return Advice(best_card(turn, _worth))


def _worth(card: Count) -> float:
    return card.value if card.stays_up and not card.below else -card.value
