"""The standings total each entrant's results, and format them as a ranked table or as CSV."""

import csv
import io
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from attrs import Factory, define
from prompt_toolkit.utils import get_cwidth

from vabanque_protocol.text import counted, isolate, listing, spreadsheet_text

from ..confidence import Z, interval
from .play.conduct import quoted
from .results import GameResult, SeatResult

CSV_VERSION = 1
COLUMNS = (
    *("entrant", "games", "wins", "win_share", "low", "high", "mean_score", "ms_per_move"),
    *("timeouts", "faults", "version"),
)
_FOOTNOTE = "A disqualified entrant cannot win that game, and scores 0; `random` played on for it."


@define
class Row:
    """A row holds one entrant's totals. An entrant in several seats of a game counts each."""

    id: int
    label: str
    problem: str = ""  # why it cannot load
    games: int = 0
    wins: float = 0.0
    score: int = 0
    forfeits: int = 0
    timeouts: int = 0
    moves: int = 0
    seconds: float = 0.0
    peak_mb: float = 0.0
    faults: Counter[str] = Factory(Counter)
    error_output: str = ""
    shares: dict[int, float] = Factory(dict)  # by game: its wins there, divided by its seats

    @property
    def win_share(self) -> float:
        return self.wins / (self.games or 1)

    @property
    def mean_score(self) -> float:
        return self.score / (self.games or 1)

    @property
    def ms_per_move(self) -> float:
        return 1000 * self.seconds / (self.moves or 1)

    def interval(self) -> tuple[float, float]:
        # Seats of one game are not independent, so it is their joint wins that are counted.
        seats = self.games / len(self.shares) if self.shares else 1
        low, high = interval(self.wins, len(self.shares))
        return low / seats, high / seats

    def count(self, seat: SeatResult) -> None:
        self.games += 1
        self.wins += seat.win
        self.score += seat.score
        self.forfeits += seat.forfeited
        self.timeouts += seat.timeouts
        self.moves += seat.moves
        self.seconds += seat.seconds
        self.peak_mb = max(self.peak_mb, seat.peak_mb)
        if seat.fault:
            self.faults[seat.fault] += 1
            self.error_output = seat.error_output or self.error_output

    def cells(self) -> list[object]:
        """Return the CSV cells, in the order of `COLUMNS`."""
        figures = (self.wins, self.win_share, *self.interval(), self.mean_score, self.ms_per_move)
        counts = (self.timeouts, self.faults.total(), CSV_VERSION)
        return [spreadsheet_text(self.label), self.games, *(round(n, 6) for n in figures), *counts]


class Standings:
    """The standings are a tournament's table, with a row of totals for each entrant."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.games = 0
        self.rows = [Row(index, label) for index, label in enumerate(labels)]

    def add(self, game: GameResult) -> None:
        lineup = [seat.entrant for seat in game]
        for seat in game:
            row, share = self.rows[seat.entrant], seat.win / lineup.count(seat.entrant)
            row.count(seat)
            row.shares[self.games] = row.shares.get(self.games, 0) + share
        self.games += 1

    def ranked(self) -> list[Row]:
        return sorted(
            self.rows,
            key=lambda row: (not row.games, -row.win_share, -row.mean_score, row.forfeits),
        )

    def lines(self) -> list[str]:
        def wins(row: Row) -> str:
            low, high = row.interval()
            return f"{row.games:7}{row.win_share:8.1%}{f'{low:.0%} to {high:.0%}':>14}"

        rows = self.ranked()
        doubts = [
            f"The difference between {ahead.label} and {behind.label} is not yet significant."
            for ahead, behind in itertools.pairwise(rows)
            if behind.games and not _differ(ahead, behind)
        ]
        return [*table(rows, "  Games    Wins  95% interval", wins), *doubts, *faults(rows)]

    def csv(self) -> str:
        return csv_text([COLUMNS, *(row.cells() for row in self.ranked())])


def table(rows: Sequence[Row], headings: str, cells: Callable[[Row], str]) -> list[str]:
    """Format the rows that have played, with `cells` between the label and the common columns."""
    played = [row for row in rows if row.games]
    width = max(get_cwidth(label) for label in ["Entrant", *(row.label for row in played)])
    digits = max(2, len(str(len(played))))
    lines = [f"{'':{digits}}  {'Entrant':{width}}{headings}    Mean score  ms/move  Late  Faults"]
    for rank, row in enumerate(played, start=1):
        label = isolate(row.label) + " " * (width - get_cwidth(row.label))
        lines.append(
            f"{rank:{digits}}  {label}{cells(row)}{row.mean_score:14,.1f}"
            f"{row.ms_per_move:9.1f}{row.timeouts:6}{row.faults.total():8}"
        )
    return lines + [f"{row.label} did not play." for row in rows if not (row.games or row.problem)]


def faults(rows: Sequence[Row]) -> list[str]:
    lines = []
    for row in rows:
        if row.problem:
            lines += cannot_load(row.label, row.problem)
        for fault, count in row.faults.most_common(3):
            lines.append(f"{row.label}, in {counted(count, 'game')}: {fault}")
        if row.error_output:
            lines += [f"The last error output of {row.label}:", *quoted(row.error_output)]
    if any(row.forfeits for row in rows):
        lines.append(_FOOTNOTE)
    return lines


def cannot_load(label: str, problem: str) -> list[str]:
    return [f"{label} cannot load, and plays no game:", *quoted(problem)]


def short_listing(items: Sequence[object], most: int = 5) -> str:
    """List at most `most` items, as in "a, b and 7 more"."""
    rest = [f"{len(items) - most + 1} more"]
    return listing(items if len(items) <= most else [*items[: most - 1], *rest], "and")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _differ(ahead: Row, behind: Row) -> bool:
    """Test a lead at 95%. The test pairs results by game, since one's win is the other's loss."""
    leads = [
        ahead.shares.get(game, 0) / len(ahead.shares)
        - behind.shares.get(game, 0) / len(behind.shares)
        for game in ahead.shares.keys() | behind.shares.keys()
    ]
    return abs(sum(leads)) > Z * math.hypot(*leads)
