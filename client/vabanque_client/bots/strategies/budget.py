"""This module limits how long a built-in strategy may think."""

import math
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

THINK_MS = 100
_GROWTH = 4  # a batch is at most this many times all before it, which predict its time
LARGEST_BATCH = 768  # playouts; more would not fit the processor's cache
_WORK = 200_000  # about what a core does in a second, in `Playouts.cost`
_LEAST_TIME = 0.008  # seconds: about what a first batch takes


class Budget(NamedTuple):
    """A budget limits a strategy's thinking, as a time or a number of playouts."""

    seconds: float = THINK_MS / 1000  # on average over a game's moves
    samples: int | None = None  # in place of any time, so that a seeded bot repeats exactly
    limit: float = float("inf")  # seconds that no move may take
    repeats: bool = False  # whether the time stands for an amount of work, and no clock is read

    def weighted(self, weight: float) -> "Budget":
        """Scale the budget by a move's importance, which is 1 for an average move."""
        samples = None if self.samples is None else round(self.samples * weight)
        return self._replace(seconds=self.seconds * weight, samples=samples)

    def for_playouts_of(self, cost: int) -> "Budget":
        """Turn the time of a budget that `repeats` into samples."""
        if not self.repeats or self.samples is not None:
            return self
        work = min(self.seconds * _WORK, sys.maxsize) if self.seconds >= _LEAST_TIME else 0
        return self._replace(samples=round(work / cost))

    def batches(self, first: int) -> Iterator[int]:
        """Yield batch sizes, in playouts, until the budget is spent. Keep `first` small."""
        began, made = time.perf_counter(), 0
        seconds = min(self.seconds, self.limit) if self.samples is None else self.limit
        wanted = math.inf if self.samples is None else self.samples
        count, overhead = min(first, wanted) if seconds >= _LEAST_TIME else 0, 0.0
        while count >= 1:
            yield int(count)
            made += int(count)
            elapsed = time.perf_counter() - began
            overhead = overhead or elapsed / 2  # what a batch takes, however small
            in_time = made * (seconds - elapsed - overhead) / elapsed
            count = min(wanted - made, _GROWTH * made, LARGEST_BATCH, in_time)
