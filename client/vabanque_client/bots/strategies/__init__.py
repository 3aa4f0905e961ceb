"""The registry of built-in strategies."""

from importlib import import_module
from typing import Any

from vabanque_protocol.games.base import Move

from ..api import Turn
from . import riffifi, vabanque
from .budget import Budget, Strategy

_BY_GAME: dict[str, dict[str, Strategy]] = {
    "vabanque": vabanque.STRATEGIES,
    "riffifi": riffifi.STRATEGIES,
}


def prepare(strategy: str) -> None:
    """Does the slow imports, so that they count against no move's clock."""
    if strategy == "expert":
        import_module(".expert", __name__)


def choose(strategy: str, turn: Turn[Any, Any], budget: Budget) -> Move:
    if strategy == "random":
        return turn.rng.choice(turn.legal)
    return _BY_GAME[turn.game][strategy](turn, budget)
