"""The search that both experts share: all candidates meet the same samples, and the worse go."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

C = TypeVar("C")


class Standing(NamedTuple, Generic[C]):
    """A candidate's mean chance of winning, and over how many samples."""

    candidate: C
    chance: float
    samples: int


def with_first(first: C, candidates: Sequence[C]) -> list[C]:
    """Moves one candidate to the front, where `race` falls back on it."""
    return [first, *(candidate for candidate in candidates if candidate != first)]


def race(
    candidates: Sequence[C],
    new_sample: Callable[[], Callable[[C], float]],
    spent: Callable[[int], float],
) -> list[Standing[C]]:
    """Successive halving; the best comes first, and without time the first that was given.

    A sample is a function from a candidate to its chance of winning. `spent` maps the playouts
    made to the share of the budget that is used.
    """
    totals, counts = [0.0] * len(candidates), [0] * len(candidates)
    alive, dropped = list(range(len(candidates))), list[int]()
    stages = max(1, math.ceil(math.log2(len(candidates))))
    playouts = 0
    for stage in range(1, stages + 1):
        while spent(playouts) < stage / stages:
            chance = new_sample()
            for index in alive:
                totals[index] += chance(candidates[index])
                counts[index] += 1
            playouts += len(alive)
        if counts[alive[0]] < _FEWEST:
            continue
        alive.sort(key=lambda index: -totals[index])
        keep = (len(alive) + 1) // 2
        alive, dropped = alive[:keep], alive[keep:] + dropped
    return [
        Standing(candidates[i], totals[i] / (counts[i] or 1), counts[i]) for i in alive + dropped
    ]


# Fewer samples than this say less than the rules of thumb that ordered the candidates.
_FEWEST = 4


def win_chance(scores: Sequence[float], seat: int, doubt: float) -> float:
    """Smoothed: `doubt` is about how far the rest of the game can move a score."""
    best = max(scores)
    total = 0.0
    for score in scores:
        total += math.exp((score - best) / doubt)
    return math.exp((scores[seat] - best) / doubt) / total
