"""How long a built-in strategy may think, and what it gives back."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from vabanque_protocol.games.base import Move

from ..api import Turn

THINK_MS = 100


class Budget(NamedTuple):
    """How much thinking a strategy may spend: a time, or a number of playouts."""

    seconds: float = THINK_MS / 1000  # on average over a game's moves
    samples: int | None = None  # in place of any time, so that a seeded bot repeats exactly
    limit: float = float("inf")  # seconds that no move may take

    def meter(self, weight: float = 1.0) -> Callable[[int], float]:
        """Maps the playouts made to the share of this move's budget that is spent."""
        began = time.perf_counter()
        limit = max(self.limit, 1e-6)
        seconds = max(min(self.seconds * weight, limit), 1e-6)
        samples = self.samples

        def spent(made: int) -> float:
            elapsed = time.perf_counter() - began
            if samples is None:
                return elapsed / seconds
            if elapsed >= limit:
                return 1.0
            return made / (samples * weight)

        return spent


class Advice(NamedTuple):
    """A move, and a sentence that a hint can give as its reason."""

    move: Move
    why: str = ""


Strategy = Callable[[Turn[Any, Any], Budget], Advice]
