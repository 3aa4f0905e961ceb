"""This module keeps the referee's time and its timers. The time sources are passed in."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import define


@define(eq=False)
class Alarm:
    """An alarm is a timer that calls a function once."""

    when: float
    callback: Callable[[], None] | None  # None once it has been called or cancelled
    address: str | None  # who pays for the time that the callback takes


class Clock:
    """The clock counts the seconds in which the server could serve, and keeps the alarms.

    `wall` gives the date. A caller that sets `longest_gap` must read `now` more often than that. Of
    a longer gap, only the CPU time counts. The rest is a stall, such as a sleeping laptop or a slow
    disk, and is charged to nobody.
    """

    def __init__(
        self,
        monotonic: Callable[[], float],
        wall: Callable[[], float],
        longest_gap: float = math.inf,
        cpu: Callable[[], float] = lambda: 0.0,
    ) -> None:
        self.wall = wall
        self._stopped = False
        self._monotonic = monotonic
        self._longest_gap = longest_gap
        self._now = self._read_at = self._cpu_read_at = monotonic()
        self._cpu = cpu
        self._cpu_used = cpu()
        self._alarms: list[tuple[float, int, Alarm]] = []
        self._serial = itertools.count()
        self._cancelled = 0

    def now(self) -> float:
        read_at, self._read_at = self._read_at, self._monotonic()
        gap = self._read_at - read_at
        # The CPU time is a system call, so it is read only as often as a stall needs it.
        if self._read_at - self._cpu_read_at > self._longest_gap / 4:
            before, self._cpu_used, self._cpu_read_at = self._cpu_used, self._cpu(), self._read_at
            if gap > self._longest_gap:
                gap = min(gap, self._cpu_used - before)
        if not self._stopped:
            self._now += gap
        return self._now

    @contextmanager
    def stop(self) -> Iterator[None]:
        """Stop the time during a wait that is no player's fault."""
        self.now()
        self._stopped = True
        try:
            yield
        finally:
            self.now()
            self._stopped = False

    def call_at(
        self, when: float, callback: Callable[[], None], address: str | None = None
    ) -> Alarm:
        alarm = Alarm(when, callback, address)
        heapq.heappush(self._alarms, (when, next(self._serial), alarm))
        return alarm

    def cancel(self, alarm: Alarm | None) -> None:
        if alarm is None or alarm.callback is None:
            return
        alarm.callback = None
        self._cancelled += 1
        # An alarm may be days away, so cancelled ones cannot wait for their time to be dropped.
        if 2 * self._cancelled > len(self._alarms):
            self._alarms = sorted(entry for entry in self._alarms if entry[2].callback)
            self._cancelled = 0

    def until_next(self) -> float:
        return max(0.0, self._alarms[0][0] - self.now()) if self._alarms else math.inf

    def due(self) -> Iterator[tuple[str | None, Callable[[], None]]]:
        now = self.now()
        while self._alarms and self._alarms[0][0] <= now:
            alarm = heapq.heappop(self._alarms)[2]
            callback, alarm.callback = alarm.callback, None
            if callback:
                yield alarm.address, callback
            else:
                self._cancelled -= 1
