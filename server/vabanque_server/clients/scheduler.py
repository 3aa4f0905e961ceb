"""This module shares the server's time fairly between addresses, and then between clients.

It is start-time fair queuing on two levels. Whoever was idle starts level with the one that was
served last, so time can be neither saved up nor owed for long.
"""

import itertools
from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush

from ..log import report_bug
from .client import Client
from .outbox import Outbox

# Seconds of work between two commits, and so about the longest that finished work waits.
_ROUND = 0.008
# The sending comes after the round, so it is charged as an estimate: this for each client.
_SEND = 0.000_010
# So are accepting and closing a connection, which cost more than refusing its `hello`.
_CONNECTION = 0.000_300
# Within an address, clients that pause between requests this short are served as they come.
_LIGHT = 0.002


class _Account:
    """An account holds one address's used time and its queued work."""

    __slots__ = ("clients", "floor", "jobs", "queued", "used")

    def __init__(self) -> None:
        self.used = 0.0
        self.queued = False
        self.floor = 0.0  # the `used` with which an idle client of its own starts
        self.clients: list[tuple[float, int, Client]] = []
        self.jobs: deque[Callable[[], None]] = deque()


class Scheduler:
    """The scheduler queues all work, and runs that of whoever has used least time."""

    def __init__(self, outbox: Outbox, timer: Callable[[], float]) -> None:
        self._outbox = outbox
        self._timer = timer
        self._accounts: dict[str | None, _Account] = {}
        self._queue: list[tuple[float, int, _Account]] = []
        self._floor = 0.0
        self._serial = itertools.count()

    @property
    def has_work(self) -> bool:
        return bool(self._queue)

    def submit(self, client: Client) -> None:
        """Queue a client, whose `work` is then called until it returns false. Submit it once."""
        account = self._activate(client.address)
        client.used = max(client.used - _LIGHT, account.floor)
        if client.last_cost < _LIGHT:
            client.last_cost = 0.0
        self._enqueue(account, client)

    def defer(self, address: str | None, job: Callable[[], None]) -> None:
        """Queue a job at an address's cost. Jobs run in order, before its clients' requests."""
        self._activate(address).jobs.append(job)

    def run_round(self) -> None:
        """Run queued work until a commit is due."""
        queue, timer, waiting = self._queue, self._timer, self._outbox.waiting
        if not queue:
            return
        horizon, left = queue[0][0] + _ROUND, _ROUND
        mark = timer() + _SEND * len(waiting)
        while queue and left > 0 and queue[0][0] < horizon:
            self._floor, _, account = heappop(queue)
            client, has_more, is_new = None, False, False
            try:
                if account.jobs:
                    account.jobs.popleft()()
                else:
                    client = heappop(account.clients)[2]
                    account.floor = max(account.floor, client.used)
                    is_new, client.was_served = not client.was_served, True
                    has_more = client.work()
            except Exception as error:
                report_bug(error, "queued work")
                if client:
                    client.drop()
            began, mark = mark, timer() + _SEND * len(waiting)
            cost = mark - began
            left -= cost
            account.used = self._floor + cost
            if client:
                if is_new:
                    account.used += _CONNECTION
                client.used += cost
                account.floor += cost / (len(account.clients) + 1)  # or a debt would never end
                client.last_cost = cost
                if has_more:
                    self._enqueue(account, client)
            if account.clients or account.jobs:
                heappush(queue, (account.used, next(self._serial), account))
            else:
                account.queued = False

    def forget_idle(self, connected: set[str | None]) -> None:
        """Drop the accounts of addresses that have gone."""
        self._accounts = {
            address: account
            for address, account in self._accounts.items()
            if account.queued or address in connected
        }

    def _enqueue(self, account: _Account, client: Client) -> None:
        """Queue a client by its expected finish, so that moves pass long requests."""
        heappush(account.clients, (client.used + client.last_cost, next(self._serial), client))

    def _activate(self, address: str | None) -> _Account:
        account = self._accounts.get(address)
        if account is None:
            account = self._accounts[address] = _Account()
        if not account.queued:
            account.queued = True
            heappush(self._queue, (max(account.used, self._floor), next(self._serial), account))
            self._outbox.wake()
        return account
