"""The registry of built-in strategies."""

from importlib import import_module
from typing import Any

from ..api import Turn
from . import riffifi, vabanque
from .budget import Advice, Budget, Strategy

_BY_GAME: dict[str, dict[str, Strategy]] = {
    "vabanque": vabanque.STRATEGIES,
    "riffifi": riffifi.STRATEGIES,
}


def prepare(strategy: str) -> None:
    """Does the slow imports, so that they count against no move's clock."""
    if strategy == "expert":
        import_module(".expert", __name__)


def advise(strategy: str, turn: Turn[Any, Any], budget: Budget) -> Advice:
    if strategy == "random":
        return Advice(turn.rng.choice(turn.legal))
    return _BY_GAME[turn.game][strategy](turn, budget)
