"""The referee's time and its alarms. The time itself is passed in."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Alarm:
    """A time, and what to call then. `ring` is None once it has rung or was cancelled."""

    __slots__ = ("address", "ring", "when")

    def __init__(self, when: float, ring: Callable[[], None], address: str | None) -> None:
        self.when = when
        self.address = address  # who pays for the time that it takes
        self.ring: Callable[[], None] | None = ring


class Clock:
    """Owns the alarms. `now` counts seconds in which the server could serve; `wall` is the date.

    Whoever gives `longest_gap` reads `now` more often than that. Of a longer gap, only the `cpu`
    time counts, in which the server was busy. The rest is a stall, such as a sleeping laptop or a
    slow disk, and is charged to nobody.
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
        """For a wait, or long work, that is no player's doing."""
        self.now()
        self._stopped = True
        try:
            yield
        finally:
            self.now()
            self._stopped = False

    def set(self, when: float, ring: Callable[[], None], address: str | None = None) -> Alarm:
        alarm = Alarm(when, ring, address)
        heapq.heappush(self._alarms, (when, next(self._serial), alarm))
        return alarm

    def cancel(self, alarm: Alarm | None) -> None:
        if alarm is None or alarm.ring is None:
            return
        alarm.ring = None
        self._cancelled += 1
        # An alarm may be days away, so cancelled ones cannot wait for their time to be dropped.
        if 2 * self._cancelled > len(self._alarms):
            self._alarms = sorted(entry for entry in self._alarms if entry[2].ring)
            self._cancelled = 0

    def until_next(self) -> float:
        return max(0.0, self._alarms[0][0] - self.now()) if self._alarms else math.inf

    def due(self) -> Iterator[tuple[str | None, Callable[[], None]]]:
        now = self.now()
        while self._alarms and self._alarms[0][0] <= now:
            alarm = heapq.heappop(self._alarms)[2]
            ring, alarm.ring = alarm.ring, None
            if ring:
                yield alarm.address, ring
            else:
                self._cancelled -= 1
