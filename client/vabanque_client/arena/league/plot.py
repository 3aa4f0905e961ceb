"""This module lays out the report's ratings plot, which `templates/plot.html` draws as SVG."""

import math
from typing import NamedTuple

from prompt_toolkit.utils import get_cwidth

from vabanque_protocol.text import isolate

from .leaderboard import Leaderboard

_LABEL_COLUMNS = 32
_MOST_TICKS = 7  # their labels must fit side by side on a phone
_TICK_STEPS = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]


class Plot(NamedTuple):
    """A plot holds its labels and axis. Positions are percentages, so text need not be scaled."""

    labels: list[str]  # by rank
    low: float
    high: float

    @classmethod
    def of(cls, leaderboard: Leaderboard) -> "Plot":
        ratings = leaderboard.ratings.values()
        low, high = min(each.low for each in ratings), max(each.high for each in ratings)
        margin = max(0.03 * (high - low), 2)
        labels = [isolate(_shortened(row.label)) for row in leaderboard.rated]
        return cls(labels, low - margin, high + margin)

    @property
    def label_columns(self) -> int:
        return max(map(get_cwidth, self.labels))

    @property
    def ticks(self) -> range:
        step = next(step for step in _TICK_STEPS if step * _MOST_TICKS > self.high - self.low)
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def x(self, rating: float) -> str:
        return f"{(rating - self.low) / (self.high - self.low):.3%}"

    def y(self, rank: float) -> str:
        return f"{(rank - 0.5) / len(self.labels):.3%}"


def _shortened(label: str) -> str:
    """Cut a long label in the middle, since its end may name a version."""
    if get_cwidth(label) <= _LABEL_COLUMNS:
        return label
    keep = len(label) * _LABEL_COLUMNS // get_cwidth(label) // 2 - 1
    return f"{label[:keep]}…{label[-keep:]}"
