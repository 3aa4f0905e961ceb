"""A league keeps these aggregates of its games in memory."""

import bisect
from collections import Counter, defaultdict
from typing import NamedTuple

from attrs import Factory, define

from ..results import GameResult, Ranking, places, ranking_of
from ..standings import Standings

WORST_GAMES = 3


class BadGame(NamedTuple):
    """This tuple rates how badly one seat did in a game. It sorts from the best to the worst."""

    forfeited: bool
    had_fault: bool
    place: int
    behind: int  # by how much it trails the best of the other seats
    number: int
    seat: int


@define(eq=False)
class Totals:
    """The totals hold a league's standings, each ranking's count and each entrant's worst games."""

    standings: Standings
    rankings: Counter[Ranking] = Factory(Counter)
    worst: defaultdict[int, list[BadGame]] = Factory(lambda: defaultdict(list))  # the worst last

    def add(self, game: GameResult) -> None:
        self.standings.add(game)
        self.rankings[ranking_of(game)] += 1
        number = self.standings.games
        *_, second, first = sorted(seat.score for seat in game)
        for seat, (result, place) in enumerate(zip(game, places(game), strict=True)):
            worst = self.worst[result.entrant]
            best = second if result.score == first else first
            bad = result.forfeited, bool(result.fault), place, best - result.score, number, seat
            if len(worst) < WORST_GAMES or bad > worst[0]:
                bisect.insort(worst, BadGame(*bad))
                # One that fills several seats has its worst of each game.
                worst[:] = sorted({each.number: each for each in worst}.values())[-WORST_GAMES:]
