"""The registry of built-in strategies."""

from typing import Any

from .bot import Turn
from .effort import Advice, Effort


def advise(strategy: str, turn: Turn[Any, Any], effort: Effort) -> Advice:
    return Advice(turn.rng.choice(turn.legal))
