"""This module gives the verdict on one move. It uses only its turn, so hindsight cannot count."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vabanque_protocol.games.base import Move

from ..bots.api import Turn
from ..bots.arguments import Seed
from ..bots.strategies.coach import Coach
from ..bots.strategies.expert import one_thread
from ..engine.layout import Array
from .judgement import chance_after, coach_for, estimate, is_liked, is_varied, rank
from .reasons import why_better

_ERRORS = 2.5  # a mistake is beyond this many standard errors,
_LEAST_LOSS = 0.01  # and costs this much
# The policy looks beyond the round, as the playouts do not. So a move that it likes must cost more.
_LEAST_IF_LIKED = 0.1
_PRIOR_SPREAD = 0.1  # one more sample is assumed this far off, so a few alike prove nothing
_FAR_BEHIND = 0.4  # of an even chance. Below that, a move is also judged by its points,
_LEAST_LEVEL_LOSS = 0.02  # which must be worth this much in a level game
_TOKEN_LOSS = 0.0001  # of such a mistake, since programs tell a mistake by its loss above 0
_OPEN = 1.0, 3.0  # standard errors. In between, half of the samples do not settle a verdict


class MoveVerdict(NamedTuple):
    """A verdict is the judgement of one move. `ReviewedMove` describes the fields."""

    best: Move
    chance: float
    loss: float = 0.0
    level_loss: float = 0.0
    reason: str = ""
    points: float = 0.0
    points_text: str = ""


class _Gap(NamedTuple):
    """A gap is how much better the best move did than the played one, by imagined position."""

    chances: Array
    leads: Array
    is_far_behind: bool  # even after the best move


def judge(
    turn: Turn[Any, Any], played: Move, names: Sequence[str], samples: int, seed: Seed = 0
) -> MoveVerdict:
    """Judge a move against the hint. `samples` and `seed` only measure how much worse it is."""
    with one_thread():
        coach = coach_for(turn, names)
        chance = chance_after(coach, played, samples, seed)
        if is_varied(coach, played):  # the ranking would call it fine
            return MoveVerdict(played, chance)
        best, _, worse = rank(coach, coach.kind(played))
        if played not in worse:
            return MoveVerdict(played, chance)
        gap = _measure(coach, played, best, samples, seed)
        points = float(gap.leads.mean())
        # A gamble that the true scores call for is no error.
        level_loss = 0.0 if clear_loss(-gap.chances, _LEAST_LOSS) else coach.level_worth * points
        if not (loss := _loss(coach, gap, is_liked(coach, played))):
            return MoveVerdict(played, chance, level_loss=level_loss)
        reason = why_better(coach, best, played, points)
    points_text = coach.amount(points) if loss == _TOKEN_LOSS else ""
    return MoveVerdict(best, min(chance, 1 - loss), loss, level_loss, reason, points, points_text)


def _measure(coach: Coach, played: Move, best: Move, samples: int, seed: Seed) -> _Gap:
    """Play both moves out in new positions, since those that chose the best move flatter it."""
    coach.playouts.reseed(f"gap {seed!s}")
    halves = []
    for _ in range(2):
        halves.append(estimate(coach, [played, best], samples // 2))
        chances, leads = np.concatenate(halves, axis=2)
        is_far_behind = chances[1].mean() < _FAR_BEHIND / coach.turn.players
        gap = _Gap(chances[1] - chances[0], leads[1] - leads[0], is_far_behind)
        losses = coach.level_worth * gap.leads if is_far_behind else gap.chances
        if not _OPEN[0] < losses.mean() / _standard_error(losses) < _OPEN[1]:
            break
    return gap


def _loss(coach: Coach, gap: _Gap, is_liked: bool) -> float:
    if loss := clear_loss(gap.chances, _LEAST_IF_LIKED if is_liked else _LEAST_LOSS):
        return loss
    if not gap.is_far_behind or gap.chances.mean() < -_TOKEN_LOSS:  # a long shot may cost points
        return 0.0
    least = _LEAST_IF_LIKED if is_liked else _LEAST_LEVEL_LOSS
    return _TOKEN_LOSS if clear_loss(coach.level_worth * gap.leads, least) else 0.0


def clear_loss(losses: Array, least: float) -> float:
    """Return the mean loss, or 0 if it is small or may be noise."""
    mean = float(losses.mean())
    return mean if mean > max(least, _ERRORS * _standard_error(losses)) else 0.0


def _standard_error(losses: Array) -> float:
    count = len(losses)
    return math.sqrt((count * losses.var() + _PRIOR_SPREAD**2) / (count - 1) / count)
