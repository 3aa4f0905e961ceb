"""Drives the referee on Trio: one commit for each turn of the loop, then the sends; and time."""

import logging

import trio

from vabanque_protocol import limits

from ..referee.dispatch import Referee
from ..storage.store import StoreError

log = logging.getLogger(__name__)

_RETRY = 0.5
_SWEEP = 0.5
# No alarm is set closer than the shortest clock, so a sleep this long misses none.
_TICK = limits.SHORTEST_TURN_MS / 1000
LONGEST_GAP = 2 * _TICK


class EventLoop:
    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.held: trio.Event | None = None  # while the store fails; set when it works again
        self._idle = trio.lowlevel.ParkingLot()
        self._work = True
        referee.venue.outbox.wake = self._wake

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_time)
            while True:
                if self._work:
                    await trio.lowlevel.checkpoint()
                else:
                    await self._idle.park()
                self._work = False
                try:
                    self.referee.flush()
                except StoreError as error:
                    await self._hold(error)

    def _wake(self) -> None:
        if not self._work:
            self._work = True
            self._idle.unpark()

    async def _hold(self, error: StoreError) -> None:
        clock = self.referee.venue.clock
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
        clock = self.referee.venue.clock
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
