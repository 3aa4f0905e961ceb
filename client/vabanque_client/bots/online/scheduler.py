"""This module shares thinking time fairly among the seats that built-in strategies play."""

import logging
from collections import deque
from functools import partial
from typing import Any

import trio
from attrs import Factory, define

from vabanque_protocol.games.base import Move

from ..api import Turn
from ..strategies import choose, prepare
from ..strategies.budget import Budget
from .runner import Policy

log = logging.getLogger(__name__)

# Without a clock, the queue of turns should still be served in about this many seconds.
_QUEUE_TIME = 0.6
# The part of a clock that may go on waiting and thinking; the rest is for the network.
_CLOCK_SHARE = 0.5
# The seconds of thinking that a payer may save up, and then spend ahead of busier ones.
_CREDIT = 1.0


@define(eq=False)
class _Waiter:
    """A waiter is a turn in a queue."""

    deadline: float
    called: trio.Event = Factory(trio.Event)


@define(eq=False)
class _Account:
    """An account holds one payer's waiting turns, oldest first, and the seconds it has used."""

    used: float
    queue: deque[_Waiter] = Factory(deque)


@define(eq=False)
class TurnScheduler:
    """This fair queue runs built-in strategies on a thread, one turn at a time.

    A payer is the client address that a seat's thinking is charged to. The payer who has used least
    goes next, and a long queue shortens only its own payer's thinking.
    """

    _budget: Budget
    current_call: object = None  # a new object for each call of a strategy; None between calls
    _accounts: dict[str | None, _Account] = Factory(dict)
    _busy: bool = False
    _opening_balance: float = 0.0

    def policy(self, strategy: str, payer: str | None = None) -> Policy:
        prepare(strategy)
        return partial(self._think, strategy, payer)

    async def _think(self, strategy: str, payer: str | None, turn: Turn[Any, Any]) -> Move:
        # A payer's random moves queue too, or a crowd of them would take the others' time.
        if strategy == "random" and payer is None:
            return self._decide(strategy, turn, self._budget)
        account = self._accounts.setdefault(payer, _Account(self._opening_balance))
        waiter = _Waiter(trio.current_time() + self._time_allowed(turn))
        account.queue.append(waiter)
        if not self._busy:
            self._call_next()
        began = trio.current_time()
        try:
            await waiter.called.wait()
            began = trio.current_time()
            if strategy == "random":
                return self._decide(strategy, turn, self._budget)
            budget = self._budget._replace(limit=self._fair_share(account))
            return await trio.to_thread.run_sync(self._decide, strategy, turn, budget)
        finally:
            account.queue.remove(waiter)
            if waiter.called.is_set():
                # Capped, so that nobody pays for a sleep of the machine.
                account.used += min(trio.current_time() - began, _CREDIT)
                self._call_next()

    def _time_allowed(self, turn: Turn[Any, Any]) -> float:
        if turn.ms_left is not None:
            return _CLOCK_SHARE * turn.ms_left / 1000
        return float("inf") if self._budget.samples else max(_QUEUE_TIME, 6 * self._budget.seconds)

    def _call_next(self) -> None:
        waiting = [account for account in self._accounts.values() if account.queue]
        self._busy = bool(waiting)
        if not waiting:
            self._accounts.clear()
            return
        account = min(waiting, key=lambda account: account.used)
        account.queue[0].called.set()
        self._opening_balance = max(self._opening_balance, account.used - _CREDIT)
        self._accounts = {
            payer: account
            for payer, account in self._accounts.items()
            if account.queue or account.used > self._opening_balance
        }

    def _fair_share(self, account: _Account) -> float:
        """Return how long each of a payer's turns may take, if all are to meet their deadlines."""
        now = trio.current_time()
        alone = min((waiter.deadline - now) / n for n, waiter in enumerate(account.queue, start=1))
        return alone / sum(bool(other.queue) for other in self._accounts.values())

    def _decide(self, strategy: str, turn: Turn[Any, Any], budget: Budget) -> Move:
        self.current_call = object()
        try:
            return choose(strategy, turn, budget)
        except Exception as error:
            # The exception's message could name a hidden card.
            log.error("%s raised %s; playing a random move.", strategy, type(error).__name__)
            return turn.rng.choice(turn.legal)
        finally:
            self.current_call = None
