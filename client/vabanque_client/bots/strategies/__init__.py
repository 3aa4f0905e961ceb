"""The registry of built-in strategies."""

from typing import Any

from ..api import Turn
from . import riffifi, vabanque
from .budget import Advice, Budget, Strategy

_BY_GAME: dict[str, dict[str, Strategy]] = {
    "vabanque": vabanque.STRATEGIES,
    "riffifi": riffifi.STRATEGIES,
}


def advise(strategy: str, turn: Turn[Any, Any], budget: Budget) -> Advice:
    if strategy == "random":
        return Advice(turn.rng.choice(turn.legal))
    return _BY_GAME[turn.game][strategy](turn, budget)
