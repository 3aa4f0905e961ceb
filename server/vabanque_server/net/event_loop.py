"""This module is the server's main loop: it runs a round of work, commits, and then sends."""

import logging

import trio
from attrs import define, field

from vabanque_protocol import limits

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.scheduler import Scheduler
from ..clock import Clock
from ..referee.dispatch import Referee
from ..storage.errors import StoreError

log = logging.getLogger(__name__)

# From this many clients told in one round, their sockets are polled in the next.
_READ_AHEAD_FROM = 4
_RETRY = 0.5
_SWEEP = 0.5
# No alarm is set closer than the shortest clock, so a sleep this long misses none.
_TICK = limits.SHORTEST_TURN_MS / 1000
LONGEST_GAP = 2 * _TICK


class Wakeup:
    """A wakeup is a reusable event, by which code without Trio wakes one task."""

    def __init__(self) -> None:
        self._is_set = False
        self._waiting = trio.lowlevel.ParkingLot()

    def set(self) -> None:
        if not self._is_set:
            self._is_set = True
            self._waiting.unpark()

    def clear(self) -> None:
        self._is_set = False

    async def wait(self) -> None:
        """Wait until the flag is set, and clear it. Other tasks always get a turn first."""
        if self._is_set:
            await trio.lowlevel.checkpoint()
        else:
            await self._waiting.park()
        self._is_set = False


@define(eq=False)
class EventLoop:
    """The event loop runs the referee's work and its alarms. While the store fails, both wait."""

    _referee: Referee
    _scheduler: Scheduler
    _outbox: Outbox
    _clock: Clock
    _work: Wakeup
    _last_told: list[Client] = field(factory=list, init=False)
    _alarms_due: bool = field(default=False, init=False)
    # While the store fails: an event that is set when it works again.
    _held: trio.Event | None = field(default=None, init=False)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_time)
            while True:
                await self._work.wait()
                self._scheduler.run_round()
                # Only now, so that a move that has arrived goes before its time-out.
                if self._alarms_due:
                    self._alarms_due = False
                    self._referee.queue_alarms()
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
        """Poll the sockets that were written to a round ago.

        On a busy server most have answered by now, and polling costs a fifth of having Trio wake
        each one's task.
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
                    self._referee.send_heartbeats()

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
