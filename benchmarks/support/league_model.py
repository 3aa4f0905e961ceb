"""This module makes up games between entrants whose true strengths are known."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from vabanque_client.arena.comparison import MOST_GAMES, Comparison
from vabanque_client.arena.league.ratings import AVERAGE, POINTS, Fit, fit
from vabanque_client.arena.results import GameResult, Ranking, SeatResult, ranking_of
from vabanque_client.arena.schedule import Schedule


def play(
    lineup: Sequence[int], strengths: Sequence[float], rng: Random, grain: float = 0
) -> GameResult:
    """Draw a Plackett-Luce game, as strength plus Gumbel noise. A coarse `grain` makes ties."""
    merits = [strengths[entrant] - math.log(rng.expovariate(1)) for entrant in lineup]
    scores = [round(merit / (grain or 1e-6)) for merit in merits]
    best = max(scores)
    return [
        SeatResult(entrant, score, (score == best) / scores.count(best))
        for entrant, score in zip(lineup, scores, strict=True)
    ]


def lineups(entrants: int, seats: int, games: int, rng: Random) -> Iterator[list[int]]:
    schedule = Schedule(seats, rng)
    return (schedule.next(range(entrants)) for _ in range(games))


def fit_games(games: Sequence[GameResult]) -> Fit:
    return fit(Counter(map(ranking_of, games)))


def covered(fitted: Fit, strengths: Sequence[float]) -> list[bool]:
    """Return whether each entrant's interval holds its true rating."""
    average = sum(weight * strengths[entrant] for entrant, weight in fitted.weights.items())
    return [
        low <= AVERAGE + POINTS * (strengths[entrant] - average) <= high
        for entrant, (_, low, high) in fitted.ratings.items()
    ]


def compare(rankings: Iterator[Ranking]) -> Comparison:
    """Run the sequential test to its end, as `--compare` does."""
    comparison = Comparison(0, 1)
    while not comparison.verdict and comparison.games < MOST_GAMES:
        comparison.add(next(rankings))
    return comparison
