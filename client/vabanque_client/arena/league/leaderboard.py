"""The leaderboard orders a league's entrants by rating, as a table, in words and as CSV."""

import itertools
from collections.abc import Mapping

from ..results import Ranking
from ..standings import COLUMNS, Row, Standings, csv_text, faults, short_listing, table
from .ratings import AVERAGE, fit

_NAMED = 7  # the most places that a sentence lists


class Leaderboard:
    """A leaderboard ranks entrants by one fit of the ratings. A "real" gap is a significant one."""

    def __init__(
        self, standings: Standings, rankings: Mapping[Ranking, int], anchor: int | None = None
    ) -> None:
        fitted = fit(rankings, anchor)
        # The row that is held at 1500. Until it has played, 1500 is the league's average.
        self.anchor = next((r for r in standings.rows if r.id == anchor and r.games), None)
        self.ratings = fitted.ratings
        self.real_gaps = fitted.real_gaps
        self.rated = sorted(
            (row for row in standings.ranked() if row.games),
            key=lambda row: -round(self.ratings[row.id].value, 3),
        )
        self.unrated = [row for row in standings.rows if not row.games]
        self._clear_from = {row.id: self._last_rival(row) + 1 for row in self.rated}

    def ahead_of(self, row: Row) -> str:
        """Return the ranks that an entrant leads by a real gap, as in "4-12"."""
        first, last = self._clear_from[row.id], len(self.rated)
        return "" if first > last else str(last) if first == last else f"{first}-{last}"

    def breaks(self) -> list[int]:
        """Return each rank down to which everyone leads everyone below by a real gap."""
        needed = itertools.accumulate((self._clear_from[row.id] for row in self.rated[:-1]), max)
        return [rank for rank, first in enumerate(needed, start=1) if first == rank + 1]

    def gaps(self) -> list[str]:
        """Say which gaps are real, in at most four sentences."""
        if len(self.rated) < 2:
            return []
        if not self.real_gaps:
            return ["No gap is real yet: chance could explain this order. Play more games."]
        pairs = len(self.rated) * (len(self.rated) - 1) // 2
        if len(self.real_gaps) == pairs:
            return ["Every gap is real: chance does not explain any part of this order."]
        doubtful = [
            self.ratings[ahead.id].value - self.ratings[behind.id].value
            for ahead, behind in itertools.combinations(self.rated, 2)
            if (ahead.id, behind.id) not in self.real_gaps
        ]
        lines = [f"The gap is real for {len(self.real_gaps):,} of the {pairs:,} pairs of entrants."]
        if breaks := self.breaks():
            ranks = f"rank{'s' * (len(breaks) > 1)} {short_listing(breaks, _NAMED)}"
            lines.append(f"A real gap follows {ranks}: all above it are ahead of all below.")
        leader = self.rated[0]
        rivals = [row.label for row in self.rated[1:] if (leader.id, row.id) not in self.real_gaps]
        if rivals:
            named = short_listing(rivals, 3)
            lines.append(
                f"First place is open: the lead of {leader.label} over {named} may be chance."
            )
        return [*lines, f"The widest gap that may be chance is {max(doubtful):.0f} points."]

    def lines(self) -> list[str]:
        def cells(row: Row) -> str:
            value, low, high = self.ratings[row.id]
            return (
                f"{value:8.0f}{f'{low:.0f} to {high:.0f}':>14}{self.ahead_of(row):>10}"
                f"{row.games:7}{row.win_share:8.1%}"
            )

        rows = self.rated + self.unrated
        headings = "  Rating  95% interval  Ahead of  Games    Wins"
        scale = [f"{self.anchor.label} is held at {AVERAGE}."] if self.anchor else []
        return [*table(rows, headings, cells), *scale, *self.gaps(), *faults(rows)]

    def csv(self) -> str:
        rated = [[*row.cells(), *(round(n, 2) for n in self.ratings[row.id])] for row in self.rated]
        unrated = [[*row.cells(), "", "", ""] for row in self.unrated]
        return csv_text([(*COLUMNS, "rating", "rating_low", "rating_high"), *rated, *unrated])

    def _last_rival(self, row: Row) -> int:
        """Return the lowest rank that an entrant does not lead by a real gap. It may be its own."""
        ranks = enumerate(self.rated, start=1)
        return max(rank for rank, other in ranks if (row.id, other.id) not in self.real_gaps)
