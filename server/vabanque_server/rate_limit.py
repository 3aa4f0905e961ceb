"""This module limits rates with token buckets."""

from collections.abc import Hashable

from vabanque_protocol.limits import Rate

from .clock import Clock


class Limiter:
    """A limiter has a token bucket for each key, stored as the time when it will be full again."""

    def __init__(self, rate: Rate, clock: Clock) -> None:
        self._interval = 1 / rate.per_second
        self._room = (rate.burst - 0.5) * self._interval
        self._clock = clock
        self._full_at: dict[Hashable, float] = {}

    def allows(self, key: Hashable) -> bool:
        return key not in self._full_at or self._full_at[key] - self._clock.now() < self._room

    def spend(self, key: Hashable) -> bool:
        """Count one use if the bucket allows it, and tell whether it did."""
        if not self.allows(key):
            return False
        self.charge(key)
        return True

    def charge(self, key: Hashable, count: int = 1) -> None:
        """Count uses that cannot be refused."""
        now = self._clock.now()
        self._full_at[key] = max(self._full_at.get(key, now), now) + count * self._interval

    def forget_full(self) -> None:
        now = self._clock.now()
        self._full_at = {key: when for key, when in self._full_at.items() if when > now}


class Limiters:
    """This factory makes limiters, and cleans all of them up in one sweep."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._all: list[Limiter] = []

    def new(self, rate: Rate) -> Limiter:
        self._all.append(Limiter(rate, self._clock))
        return self._all[-1]

    def sweep(self) -> None:
        for limiter in self._all:
            limiter.forget_full()
