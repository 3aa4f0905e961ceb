"""Judges one move from its turn alone, so nothing that came to light later can count."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vabanque_protocol.games.base import Move

from ..bots.api import Turn
from ..bots.strategies.budget import LARGEST_BATCH, Budget
from ..bots.strategies.expert import advise, one_thread, weigh
from ..bots.strategies.model import softmax
from ..bots.strategies.playouts import Playouts
from ..engine.layout import Array
from .games import COACHES
from .games.base import Coach
from .reasons import contrast, praise

_SEARCH = 4  # playouts for choosing the best move, for each sample that measures it
_USUAL_LENGTH = 20  # moves to a round's end. Nearer to it, playouts are cheap and more are made
_FEWEST, _MOST = 0.25, 6  # times the samples, for one move
_ERRORS = 2.5  # a mistake is beyond this many standard errors,
_LEAST_LOSS = 0.01  # and costs this much
_DOUBT = 0.1  # as if one more sample lay this far off, so that a few alike prove nothing


class Verdict(NamedTuple):
    """As in `ReviewedMove`."""

    best: Move
    loss: float
    chance: float
    reason: str


class Estimates(NamedTuple):
    """At the round's end, as [moves, imagined positions]."""

    chances: Array
    leads: Array  # in score, over the mean of the rivals


def judge(turn: Turn[Any, Any], played: Move, names: Sequence[str], samples: int) -> Verdict:
    coach = COACHES[turn.game](turn, names)
    with one_thread():
        playouts = Playouts(coach.model, turn)
        moves = coach.alternatives(played)
        actions = np.array([playouts.root.moves.index(move) for move in moves])
        own = moves.index(played)
        best = int(weigh(playouts, actions, Budget(samples=_SEARCH * samples)).scores.argmax())
        odds = softmax(playouts.logits(actions))
        if best == own or coach.is_mixed_in(played, odds[own] / odds.max()):
            chances, _ = estimate(playouts, coach, actions[[own]], samples // 2)
            return Verdict(played, 0.0, float(chances.mean()), "")
        # New samples, since those that chose the best move flatter it.
        chances, leads = estimate(playouts, coach, actions[[own, best]], samples)
        losses, chance = chances[1] - chances[0], float(chances[0].mean())
        if not is_beyond_error(losses):
            return Verdict(played, 0.0, chance, "")
        imagined = playouts.imagine(coach.positions)
    flaws, merits = (coach.remarks(moves[index], imagined) for index in (own, best))
    gain = coach.gain(moves[best], float((leads[1] - leads[0]).mean()))
    return Verdict(moves[best], float(losses.mean()), chance, contrast(flaws, merits, gain))


def recommend(
    turn: Turn[Any, Any], names: Sequence[str], budget: Budget, samples: int
) -> tuple[Move, str, float]:
    """As in `Hint`."""
    coach = COACHES[turn.game](turn, names)
    move = advise(coach.model, turn, budget).move
    with one_thread():
        playouts = Playouts(coach.model, turn)
        actions = np.array([playouts.root.moves.index(move)])
        chance = float(estimate(playouts, coach, actions, samples).chances.mean())
        remarks = coach.remarks(move, playouts.imagine(coach.positions))
    return move, "It is the only move." if len(turn.legal) == 1 else praise(remarks), chance


def estimate(playouts: Playouts, coach: Coach, actions: Array, samples: int) -> Estimates:
    root, seat = playouts.root, playouts.seat
    weight = playouts.model.importance(root) * _USUAL_LENGTH / (root.round_end - root.step)
    left = max(2, round(samples * min(max(weight, _FEWEST), _MOST)))
    parts = []
    while left:
        count = min(left, LARGEST_BATCH // len(actions))
        ended = playouts.to_round_end(actions, count)
        scores = ended.scores()
        chances = ended.shares() if ended.is_over else coach.chances(ended)
        leads = scores[:, seat] - np.delete(scores, seat, axis=1).mean(axis=1)
        parts.append(np.reshape([chances[:, seat], leads], (2, -1, count)))
        left -= count
    return Estimates(*np.concatenate(parts, axis=2))


def is_beyond_error(losses: Array) -> bool:
    count, mean = len(losses), float(losses.mean())
    variance = (((losses - mean) ** 2).sum() + _DOUBT**2) / (count - 1)
    return mean > max(_LEAST_LOSS, _ERRORS * math.sqrt(variance / count))
