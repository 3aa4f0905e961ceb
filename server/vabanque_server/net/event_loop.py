"""Drives the referee on Trio: one commit for each turn of the loop, then the sends; and time."""

import logging

import trio

from vabanque_protocol import limits

from ..clock import Clock
from ..referee.dispatch import Referee
from ..storage.store import StoreError
from .wakeup import Wakeup

log = logging.getLogger(__name__)

_RETRY = 0.5
_SWEEP = 0.5
# No alarm is set closer than the shortest clock, so a sleep this long misses none.
_TICK = limits.SHORTEST_TURN_MS / 1000
LONGEST_GAP = 2 * _TICK


class EventLoop:
    """Owns the tasks that commit and keep time, and holds all input while the store fails."""

    def __init__(self, referee: Referee, clock: Clock, work: Wakeup) -> None:
        self.referee = referee
        self.clock = clock
        self.held: trio.Event | None = None  # while the store fails; set when it works again
        self._work = work

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_time)
            while True:
                await self._work.wait()
                try:
                    self.referee.flush()
                except StoreError as error:
                    await self._hold(error)

    async def _hold(self, error: StoreError) -> None:
        clock = self.clock
        log.error("Cannot write to the store (%s). Is the disk full? All games wait.", error)
        self.held = trio.Event()
        clock.stopped = True
        beat = trio.current_time() + limits.HEARTBEAT
        while True:
            await trio.sleep(_RETRY)
            try:
                self.referee.flush()
                break
            except StoreError:
                if trio.current_time() >= beat:
                    beat += limits.HEARTBEAT
                    self.referee.beat()
        clock.stopped = False
        self.held.set()
        self.held = None
        log.warning("The store works again. Play goes on, and nothing was lost.")

    async def _keep_time(self) -> None:
        clock = self.clock
        swept = clock.now()
        while True:
            if self.held is not None:
                await self.held.wait()
            await trio.sleep(min(clock.until_next(), _TICK))
            await trio.lowlevel.checkpoint()  # a move that has arrived goes before its time-out
            self.referee.ring_alarms()
            if clock.now() - swept >= _SWEEP:
                swept = clock.now()
                self.referee.sweep()
