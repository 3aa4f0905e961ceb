"""This module turns games into points, and points into standings. It is pure."""

from collections.abc import Collection, Sequence
from statistics import fmean

from attrs import Factory, define

from ..storage.tournaments import SavedTournament

WIN = 120  # divisible by twice the rivals at any table, so that points are whole


def points(scores: Sequence[int], absent: Collection[int] = ()) -> list[int]:
    """Return each seat's points. An absent seat gets none, and counts as beaten by the others."""

    def halves(seat: int, rival: int) -> int:
        if rival in absent or scores[seat] > scores[rival]:
            return 2
        return int(scores[seat] == scores[rival])

    def earned(seat: int) -> int:
        rivals = [rival for rival in range(len(scores)) if rival != seat]
        return WIN * sum(halves(seat, rival) for rival in rivals) // (2 * len(rivals))

    return [0 if seat in absent else earned(seat) for seat in range(len(scores))]


@define
class Total:
    """A total is what one entrant has earned so far."""

    entrant: int
    points: int = 0
    games: int = 0
    wins: int = 0  # games in which they beat every rival
    met: list[int] = Factory(list)


def standings(tournament: SavedTournament) -> list[Total]:
    """Rank the entrants by points, then wins, then their rivals' mean points, and then by lot."""
    totals = [Total(number) for number in range(len(tournament.entrants))]
    for table in (table for tables in tournament.tables for table in tables if table.points):
        for entrant, earned in zip(table.entrants, table.points or (), strict=False):
            total = totals[entrant]
            total.points += earned
            total.games += 1
            total.wins += earned == WIN
            total.met += [other for other in table.entrants if other != entrant]

    def rank(total: Total) -> tuple[float, ...]:
        rivals = fmean(totals[other].points for other in total.met) if total.met else 0
        return -total.points, -total.wins, -rivals, tournament.entrants[total.entrant].lot

    return sorted(totals, key=rank)
