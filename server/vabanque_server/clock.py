"""The referee's time and its alarms. The time itself is passed in."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator


class Alarm:
    """A time, and what to call then. `ring` is None once it has rung or was cancelled."""

    __slots__ = ("ring", "when")

    def __init__(self, when: float, ring: Callable[[], None]) -> None:
        self.when = when
        self.ring: Callable[[], None] | None = ring


class Clock:
    """Owns the alarms. `now` counts seconds in which the server could serve; `wall` is the date.

    Whoever gives `longest_gap` reads `now` more often than that. A longer gap is then a stall of
    the server's own, such as a sleeping laptop or a slow disk, and is charged to nobody.
    """

    def __init__(
        self,
        monotonic: Callable[[], float],
        wall: Callable[[], float],
        longest_gap: float = math.inf,
    ) -> None:
        self.wall = wall
        self.stopped = False
        self._monotonic = monotonic
        self._longest_gap = longest_gap
        self._now = self._read_at = monotonic()
        self._alarms: list[tuple[float, int, Alarm]] = []
        self._serial = itertools.count()
        self._cancelled = 0

    def now(self) -> float:
        read_at, self._read_at = self._read_at, self._monotonic()
        gap = self._read_at - read_at
        if gap <= self._longest_gap and not self.stopped:
            self._now += gap
        return self._now

    def set(self, when: float, ring: Callable[[], None]) -> Alarm:
        alarm = Alarm(when, ring)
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

    def due(self) -> Iterator[Callable[[], None]]:
        now = self.now()
        while self._alarms and self._alarms[0][0] <= now:
            alarm = heapq.heappop(self._alarms)[2]
            ring, alarm.ring = alarm.ring, None
            if ring:
                yield ring
            else:
                self._cancelled -= 1
