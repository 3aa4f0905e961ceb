"""Runs built-in strategies off the event loop, one at a time, and shares the time out."""

import logging
from functools import partial
from typing import Any

import trio

from vabanque_protocol.games.base import Move

from ..api import Turn
from ..strategies import advise
from ..strategies.budget import Budget
from .runner import Policy

log = logging.getLogger(__name__)

# Without a clock, the queue of turns should still be served in about this many seconds.
_QUEUE_TIME = 1.5
# The part of a clock that may go on waiting and thinking; the rest is for the network.
_CLOCK_SHARE = 0.5


class Scheduler:
    """Owns the queue of turns that wait for a built-in strategy, and their deadlines."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._lock = trio.Lock()
        self._deadlines: list[float] = []

    def policy(self, strategy: str) -> Policy:
        return partial(self._think, strategy)

    async def _think(self, strategy: str, turn: Turn[Any, Any]) -> Move:
        if strategy == "random":
            return self._decide(strategy, turn, self._budget)
        allowed = max(_QUEUE_TIME, 10 * self._budget.seconds)
        if turn.ms_left is not None:
            allowed = _CLOCK_SHARE * turn.ms_left / 1000
        elif self._budget.samples:
            allowed = float("inf")
        deadline = trio.current_time() + allowed
        self._deadlines.append(deadline)
        try:
            async with self._lock:
                budget = self._budget._replace(limit=self._fair_share())
                return await trio.to_thread.run_sync(self._decide, strategy, turn, budget)
        finally:
            self._deadlines.remove(deadline)

    def _fair_share(self) -> float:
        """The longest that each waiting turn can take, if all are to meet their deadlines."""
        now = trio.current_time()
        return min((due - now) / place for place, due in enumerate(self._deadlines, start=1))

    @staticmethod
    def _decide(strategy: str, turn: Turn[Any, Any], budget: Budget) -> Move:
        try:
            return advise(strategy, turn, budget).move
        except Exception as error:
            # Its text could name a hidden card.
            log.error("%s raised %s; playing a random move.", strategy, type(error).__name__)
            return turn.rng.choice(turn.legal)
