"""This module charts the chance of winning through a game, with its rounds and its mistakes."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from ....review.api import Review, ReviewedMove
from ...styled_text import Line, line
from ..bars import bars

ROWS_BELOW = 2  # the marks, and the rounds
NUMBERED = 3  # mistakes; the rest are an x

_MARGIN = 6
_END = " end"


def chart(
    review: Review, mistakes: Sequence[ReviewedMove], rounds: list[int], width: int, height: int
) -> list[Line]:
    """Draw the chart, with bars `height` rows tall. `rounds[n]` is the round after n moves."""
    span, moves = width - _MARGIN - len(_END), max(1, len(rounds) - 1)

    def column(step: int) -> int:
        return 1 + step * (span - 1) // moves  # the first column is the start

    changes = [column(move.step) for move in review.moves]
    chances = [review.start, *(move.chance for move in review.moves)]
    # A mistake's column has the chance just before it, so that the drop to the next is its cost.
    marked = {column(move.step): move.chance + move.loss for move in reversed(mistakes)}
    shares = [marked.get(x, chances[bisect_right(changes, x)]) for x in range(span)]
    shares.append(review.result)
    top = 0.5 if max(shares) <= 0.5 else 1
    labels = {(height - 1) / 2: top / 2, 0: top, height - 1: 0}
    rows = []
    for y, cells in enumerate(bars([share / top for share in shares], height)):
        label = f"{labels[y]:.0%}" if y in labels else ""
        row = line(f"{label:>{_MARGIN - 2}} │", "faint")
        for x, cell in enumerate(cells[:-1]):
            row += line(cell, "problem" if x in marked else "blue")
        rows.append(row + line(" " + cells[-1] * (len(_END) - 1), "blue"))
    by_column = [rounds[bisect_right(range(1, moves), x, key=column)] for x in range(span)]
    return [
        *rows,
        line(" " * _MARGIN + _marks([column(move.step) for move in mistakes], span), "problem"),
        line(" " * _MARGIN + _rounds(by_column) + _END, "faint"),
    ]


def _marks(columns: list[int], span: int) -> str:
    """Draw the row that marks mistakes. A number moves aside if its column is taken."""
    cells = [" "] * span
    for number, wanted in enumerate(columns[:NUMBERED], start=1):
        free = (x for x in range(span) if cells[x] == " ")
        cells[min((abs(x - wanted), x) for x in free)[1]] = str(number)
    for x in columns[NUMBERED:]:
        cells[x] = "x" if cells[x] == " " else cells[x]
    return "".join(cells)


def _rounds(by_column: list[int]) -> str:
    text = ""
    for number, columns in groupby(by_column):
        width = len(list(columns))
        labels = (f"╰ round {number} ", f"╰{number}", "╰")
        text += next(label for label in labels if len(label) <= width).ljust(width, "─")
    return text
