"""This module fits Plackett-Luce ratings to all games, and tests which gaps are significant.

The model fills a game's places from the top. Each goes to one of the seats that are left, with a
chance in proportion to exp(strength). Seats of one entrant share its strength.
"""

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from ...confidence import Z
from ..results import FORFEITED, Ranking

Floats = NDArray[np.floating[Any]]

AVERAGE = 1500
POINTS = 400 / math.log(10)  # rating points per unit of strength, as on Elo's scale
PRIOR_DEVIATION = 4.0  # a weak prior on strengths, which keeps an unbeaten entrant finite
FALSE_GAPS = 0.05  # the share of the gaps called real that may be chance
_WIDE = 0.35  # a standard error past which an interval is no longer symmetric
_FACTORS = (0.2, 0.45, 0.7, 1.0, 1.4, 2.5)


class Rating(NamedTuple):
    """This class holds a rating and its 95% interval."""

    value: float
    low: float
    high: float


@frozen
class Fit:
    """A fit holds the ratings of the entrants that have played, and their significant gaps."""

    ratings: dict[int, Rating]
    weights: dict[int, float]  # each entrant's weight in the league's average
    real_gaps: set[tuple[int, int]]  # the better entrant, then the worse


def fit(rankings: Mapping[Ranking, int], anchor: int | None = None) -> Fit:
    """Fit the ratings to the count of each ranking. All rankings have the same number of seats.

    If the `anchor` has played, each rating and interval is that of the lead over it.
    """
    if not rankings:
        return Fit({}, {}, set())
    games = _Games(rankings)
    strengths = np.zeros(len(games.entrants))
    for _ in range(200):  # Newton's method, in steps too short to overshoot
        slope, curvature, scatter = games.derivatives(strengths)
        step = np.linalg.solve(curvature, slope)
        longest = float(np.abs(step).max())
        strengths += step / max(1.0, longest)
        if longest < 1e-7:
            break

    # Little is known of one who never won or never lost. In a plain average, that doubt would
    # widen everybody's interval.
    weights = np.diag(curvature) / np.trace(curvature)
    inverse = np.linalg.inv(curvature)

    def centred(weights: Floats) -> tuple[list[Rating], Floats]:
        """Return the ratings about this average, and the variance of each gap."""
        centre = np.eye(len(weights)) - weights
        expected = centre @ inverse @ centre.T
        # A bot that comes either first or last varies more than the model expects. So each variance
        # is the larger of the model's and the one seen in the games (the sandwich estimate).
        seen = centre @ inverse @ scatter @ inverse @ centre.T
        deviations = np.sqrt(np.maximum(np.diag(expected), np.diag(seen)).clip(0))
        down, up = _stretches(games, strengths, inverse @ centre.T, np.diag(expected))
        middle, margins = centre @ strengths, Z * deviations
        ends = np.array([middle, middle - down * margins, middle + up * margins])
        ratings = list(map(Rating._make, (AVERAGE + POINTS * ends.T).tolist()))
        return ratings, np.maximum(
            _gap_variances(expected, down, up), _gap_variances(seen, down, up)
        )

    ratings, variances = centred(weights)
    if anchor in games.entrants:  # which gaps are real does not depend on the scale
        weights = np.equal(games.entrants, anchor).astype(float)
        ratings, _ = centred(weights)
    return Fit(
        dict(zip(games.entrants, ratings, strict=True)),
        dict(zip(games.entrants, weights.tolist(), strict=True)),
        {(games.entrants[a], games.entrants[b]) for a, b in _real_gaps(strengths, variances)},
    )


class _Games:
    """This class holds the rankings as numpy arrays, indexed by game, place to fill, and seat."""

    def __init__(self, rankings: Mapping[Ranking, int]) -> None:
        ordered = sorted(rankings)  # so that not even rounding depends on the games' order
        table = np.array(ordered)
        places = table[:, :, 0]
        entrants, seated = np.unique(table[:, :, 1], return_inverse=True)
        self.entrants: list[int] = entrants.tolist()
        self._seated = seated.reshape(places.shape)
        self._counts = np.array([rankings[ranking] for ranking in ordered], dtype=float)
        # Those who forfeit are behind all others, and in no order among themselves.
        self._placed = places != FORFEITED
        # Efron's rule for a tie: with each of its places, an equal part of each seat leaves.
        tied = places[:, :, None] == places[:, None, :]
        gone = np.tril(tied, -1).sum(axis=2) / tied.sum(axis=2)
        self._left = (places[:, :, None] <= places[:, None, :]) - tied * gone[:, :, None]

    def likelihood(self, strengths: Floats) -> float:
        """Return the log-likelihood, including the prior."""
        seats = strengths[self._seated]
        fields = np.einsum("gps,gs->gp", self._left, np.exp(strengths)[self._seated])
        by_game = (self._placed * (seats - np.log(fields))).sum(axis=1)
        return float(by_game @ self._counts - strengths @ strengths / (2 * PRIOR_DEVIATION**2))

    def derivatives(self, strengths: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the gradient of `likelihood`, its negated Hessian, and the gradients' scatter."""
        chances = self._left * np.exp(strengths)[self._seated][:, None, :]
        chances *= (self._placed / chances.sum(axis=2))[:, :, None]
        due = chances.sum(axis=1)
        surprise = self._placed - due
        slope = np.bincount(self._seated.ravel(), (surprise * self._counts[:, None]).ravel())
        curvature = due[:, :, None] * np.eye(due.shape[1]) - chances.transpose(0, 2, 1) @ chances
        scatter = surprise[:, :, None] * surprise[:, None, :]
        return slope - strengths / PRIOR_DEVIATION**2, self._total(curvature), self._total(scatter)

    def _total(self, by_seats: Floats) -> Floats:
        """Sum per-seat matrices into one matrix by entrant, and add the prior."""
        size = len(self.entrants)
        cells = self._seated[:, :, None] * size + self._seated[:, None, :]
        sums = np.bincount(cells.ravel(), (by_seats * self._counts[:, None, None]).ravel(), size**2)
        return sums.reshape(size, size) + np.eye(size) / PRIOR_DEVIATION**2


def _stretches(games: _Games, strengths: Floats, paths: Floats, variances: Floats) -> Floats:
    """Return the factors by which each interval reaches further down and up than a normal one.

    One who never lost is surely not much weaker, but may be far stronger. So a wide interval ends
    where the likelihood itself has fallen far enough, while the other strengths follow its path.
    """
    factors = np.ones((2, len(strengths)))
    best = games.likelihood(strengths)
    for entrant in np.flatnonzero(variances > _WIDE**2):
        reach = Z * paths[:, entrant] / math.sqrt(variances[entrant])
        for side, sign in enumerate((-1, 1)):
            falls = [best - games.likelihood(strengths + sign * f * reach) for f in _FACTORS]
            factors[side, entrant] = np.interp(Z, np.sqrt(2 * np.abs(falls)), _FACTORS)
        longer = factors[:, entrant].argmax()  # the path is straight, so it can end too soon
        factors[longer, entrant] = max(1.0, factors[longer, entrant])
    return factors


def _gap_variances(covariance: Floats, down: Floats, up: Floats) -> Floats:
    """Return each gap's variance, for the row's entrant falling or the column's rising."""
    own = np.diag(covariance)
    return (own * down**2)[:, None] + own * up**2 - 2 * covariance * np.outer(down, up)


def _real_gaps(strengths: Floats, variances: Floats) -> list[tuple[int, int]]:
    """Return the significant pairs by Benjamini and Hochberg's rule for multiple tests."""
    pairs = itertools.combinations(np.argsort(-strengths).tolist(), 2)
    tested = sorted(
        (math.erfc((strengths[a] - strengths[b]) / math.sqrt(2 * variances[a, b])), (a, b))
        for a, b in pairs
    )
    passed = (n for n, (p, _) in enumerate(tested, 1) if p <= FALSE_GAPS * n / len(tested))
    return [pair for _, pair in tested[: max(passed, default=0)]]
