"""This module lays out the report's ratings plot, which `templates/plot.html` draws as SVG."""

import math
import re
from typing import NamedTuple

from prompt_toolkit.utils import get_cwidth

from vabanque_protocol.text import isolate

from ..leaderboard import Leaderboard

_LABEL_COLUMNS = 32
_SHEET_ROWS = 50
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
        labels = [isolate(shortened(row.label, _LABEL_COLUMNS)) for row in leaderboard.rated]
        return cls(labels, low - margin, high + margin)

    @property
    def label_columns(self) -> int:
        return max(map(get_cwidth, self.labels))

    @property
    def parts(self) -> list[range]:
        """Divide the ranks evenly into drawings, since one cannot go on over a sheet's end."""
        ranks = range(1, len(self.labels) + 1)
        size = math.ceil(len(ranks) / math.ceil(len(ranks) / _SHEET_ROWS))
        return [ranks[start : start + size] for start in range(0, len(ranks), size)]

    @property
    def ticks(self) -> range:
        step = next(step for step in _TICK_STEPS if step * _MOST_TICKS > self.high - self.low)
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def x(self, rating: float) -> str:
        return f"{(rating - self.low) / (self.high - self.low):.3%}"

    def y(self, rank: float, part: range | None = None) -> str:
        ranks = part or range(1, len(self.labels) + 1)
        return f"{(rank - ranks.start + 0.5) / len(ranks):.3%}"


def shortened(label: str, columns: int) -> str:
    """Cut a long label in the middle, since its end may name a version."""
    if get_cwidth(label) <= columns:
        return label
    keep = len(label) * columns // get_cwidth(label) // 2 - 1
    version = re.search(r"( \(v\d+\))*$", label)
    return f"{label[:keep]}…{label[-max(keep, len(version[0]) if version else 0) :]}"
