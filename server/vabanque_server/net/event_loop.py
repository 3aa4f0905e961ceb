"""Drives the referee on Trio: a round of work, one commit, then the sends; and time."""

import logging

import trio

from vabanque_protocol import limits

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.scheduler import Scheduler
from ..clock import Clock
from ..referee.dispatch import Referee
from ..storage.errors import StoreError
from .wakeup import Wakeup

log = logging.getLogger(__name__)

# From this many clients told in one round, their sockets are polled in the next.
_READ_AHEAD_FROM = 4
_RETRY = 0.5
_SWEEP = 0.5
# No alarm is set closer than the shortest clock, so a sleep this long misses none.
_TICK = limits.SHORTEST_TURN_MS / 1000
LONGEST_GAP = 2 * _TICK


class EventLoop:
    """Owns the tasks that work, commit and keep time. While the store fails, all of them wait."""

    def __init__(
        self, referee: Referee, scheduler: Scheduler, outbox: Outbox, clock: Clock, work: Wakeup
    ) -> None:
        self._referee = referee
        self._scheduler = scheduler
        self._outbox = outbox
        self._clock = clock
        self._last_told: list[Client] = []
        self._work = work
        self._alarms_due = False
        self._held: trio.Event | None = None  # while the store fails; set when it works again

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_time)
            while True:
                await self._work.wait()
                self._scheduler.run_round()
                # Only now, so that a move that has arrived goes before its time-out.
                if self._alarms_due:
                    self._alarms_due = False
                    self._referee.ring_alarms()
                    self._scheduler.run_round()
                if self._scheduler.has_work:
                    self._work.set()
                else:
                    self._work.clear()  # the flush below is all that the round asked for
                told = list(self._outbox.waiting)
                try:
                    self._referee.flush()
                except StoreError as error:
                    await self._hold(error)
                self._read_ahead(told)

    async def wait_for_store(self) -> None:
        if self._held is not None:
            await self._held.wait()

    def _read_ahead(self, told: list[Client]) -> None:
        """On a busy server, most who were told something a round ago have answered by now.

        Asking their sockets costs a fifth of having Trio wake each one's task.
        """
        for client in self._last_told:
            client.poll()
        self._last_told = told if len(told) >= _READ_AHEAD_FROM else []

    async def _hold(self, error: StoreError) -> None:
        log.error("Cannot write to the store: %s All games wait.", error)
        self._held = trio.Event()
        with self._clock.stop():
            await self._retry_until_stored()
        self._held.set()
        self._held = None
        log.warning("The store works again. Play goes on, and nothing was lost.")

    async def _retry_until_stored(self) -> None:
        beat = trio.current_time() + limits.HEARTBEAT
        while True:
            await trio.sleep(_RETRY)
            try:
                self._referee.flush()
                return
            except StoreError:
                if trio.current_time() >= beat:
                    beat += limits.HEARTBEAT
                    self._referee.beat()

    async def _keep_time(self) -> None:
        clock = self._clock
        swept = clock.now()
        while True:
            await self.wait_for_store()
            await trio.sleep(min(clock.until_next(), _TICK))
            if not clock.until_next():
                self._alarms_due = True
                self._work.set()
            if clock.now() - swept >= _SWEEP:
                swept = clock.now()
                self._referee.sweep()
