"""The referee's time and its alarms. The time itself is passed in."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator


class Alarm:
    __slots__ = ("ring", "when")

    def __init__(self, when: float, ring: Callable[[], None]) -> None:
        self.when = when
        self.ring: Callable[[], None] | None = ring


class Clock:
    """`now` counts seconds in which the server was able to serve; `wall` is the date."""

    def __init__(self, monotonic: Callable[[], float], wall: Callable[[], float]) -> None:
        self.wall = wall
        self._monotonic = monotonic
        self._lost = 0.0
        self._stopped_at: float | None = None
        self._alarms: list[tuple[float, int, Alarm]] = []
        self._serial = itertools.count()
        self._cancelled = 0

    def now(self) -> float:
        return self._monotonic() - self._lost if self._stopped_at is None else self._stopped_at

    def stop(self) -> None:
        self._stopped_at = self.now()

    def resume(self) -> None:
        self._lost = self._monotonic() - self.now()
        self._stopped_at = None

    def forgive(self, seconds: float) -> None:
        """Takes a stall of the server's own off every clock."""
        self._lost += seconds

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
