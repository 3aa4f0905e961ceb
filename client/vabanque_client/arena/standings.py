"""The results so far: as a ranked table, and as CSV."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define
from prompt_toolkit.utils import get_cwidth

from vabanque_protocol.text import spreadsheet_text

from ..confidence import interval
from .play.conduct import Conduct, quoted
from .play.job import Outcome
from .statistics import is_significant

CSV_VERSION = 1
_COLUMNS = "entrant,games,wins,win_share,low,high,mean_score,ms_per_move,timeouts,faults,version"
_FOOTNOTE = "A disqualified entrant cannot win that game; `random` played on for its score."
_HEADINGS = "  Games    Wins  95% interval    Mean score  ms/move  Late  Faults"


@define
class Row:
    """One entrant's totals. One that fills several seats of a game counts a game for each."""

    label: str
    games: int = 0
    wins: float = 0.0
    score: int = 0
    timeouts: int = 0
    moves: int = 0
    seconds: float = 0.0
    faults: Counter[str] = Factory(Counter)
    error_output: str = ""
    shares: dict[int, float] = Factory(dict)  # of the win for each seat held, by game

    @property
    def win_share(self) -> float:
        return self.wins / (self.games or 1)

    @property
    def mean_score(self) -> float:
        return self.score / (self.games or 1)

    @property
    def ms_a_move(self) -> float:
        return 1000 * self.seconds / (self.moves or 1)

    def interval(self) -> tuple[float, float]:
        # Seats of one game are not independent, so it is their joint wins that are counted.
        seats = self.games / len(self.shares) if self.shares else 1
        low, high = interval(self.wins, len(self.shares))
        return low / seats, high / seats

    def count(self, share: float, score: int, conduct: Conduct) -> None:
        self.games += 1
        self.wins += share
        self.score += score
        self.timeouts += conduct.timeouts
        self.moves += conduct.moves
        self.seconds += conduct.seconds
        if conduct.fault:
            self.faults[conduct.fault.text] += 1
            self.error_output = conduct.error_output or self.error_output


class Standings:
    """Owns a row of totals for each entrant of a tournament."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.games = 0
        self._rows = [Row(label) for label in labels]

    def add(self, lineup: Sequence[int], outcome: Outcome) -> None:
        for seat, (index, share) in enumerate(zip(lineup, outcome.shares, strict=True)):
            row = self._rows[index]
            row.count(share, outcome.record.scores[seat], outcome.conduct[seat])
            row.shares[self.games] = row.shares.get(self.games, 0) + share / lineup.count(index)
        self.games += 1

    def ranked(self) -> list[Row]:
        return sorted(self._rows, key=lambda row: (not row.games, -row.win_share, -row.mean_score))

    def table(self) -> list[str]:
        width = max(get_cwidth(label) for label in ["Entrant", *(row.label for row in self._rows)])
        lines = [f"    {'Entrant':{width}}{_HEADINGS}"]
        played = [row for row in self.ranked() if row.games]
        for rank, row in enumerate(played, start=1):
            low, high = row.interval()
            lines.append(
                f"{rank:2}  {row.label}{' ' * (width - get_cwidth(row.label))}{row.games:7}"
                f"{row.win_share:8.1%}{f'{low:.0%} to {high:.0%}':>14}{row.mean_score:14,.1f}"
                f"{row.ms_a_move:9.1f}{row.timeouts:6}{row.faults.total():8}"
            )
        lines += [f"{row.label} did not play." for row in self._rows if not row.games]
        return lines + [
            f"The difference between {ahead.label} and {behind.label} is not yet significant."
            for ahead, behind in itertools.pairwise(played)
            if not _differ(ahead, behind)
        ]

    def faults(self) -> list[str]:
        lines = []
        for row in self.ranked():
            for fault, count in row.faults.most_common(3):
                games = "game" if count == 1 else "games"
                lines.append(f"{row.label}, in {count} {games}: {fault}")
            if row.error_output:
                lines += [f"The last error output of {row.label}:", *quoted(row.error_output)]
        if lines:
            lines.append(_FOOTNOTE)
        return lines

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(_COLUMNS.split(","))
        for row in self.ranked():
            label = spreadsheet_text(row.label)
            figures = (row.wins, row.win_share, *row.interval(), row.mean_score, row.ms_a_move)
            counts = (row.timeouts, row.faults.total(), CSV_VERSION)
            writer.writerow([label, row.games, *(round(n, 6) for n in figures), *counts])
        return text.getvalue()


def _differ(ahead: Row, behind: Row) -> bool:
    """Game by game, since what one of them wins the other cannot."""
    games = ahead.shares.keys() | behind.shares.keys()
    return is_significant(
        [
            ahead.shares.get(game, 0) / len(ahead.shares)
            - behind.shares.get(game, 0) / len(behind.shares)
            for game in games
        ]
    )
