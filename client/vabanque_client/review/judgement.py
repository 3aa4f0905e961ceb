"""This module holds the one judgement behind hints and reviews: which moves of a turn are sound.

The judgement draws its random numbers from what the seat knows, and does a fixed amount of work.
So a turn gets the same one whoever asks, and whenever.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from vabanque_protocol.games.base import Move

from ..bots.api import Turn
from ..bots.arguments import Seed
from ..bots.strategies import expert_of
from ..bots.strategies.budget import LARGEST_BATCH, Budget
from ..bots.strategies.coach import Coach
from ..bots.strategies.expert import weigh
from ..bots.strategies.playouts import Playouts
from ..engine.layout import Array

_WORK = 15_000  # of an average search, in `Playouts.cost`
_USUAL_LENGTH = 20  # moves to a round's end. Nearer to it, playouts are cheap and more are made
_FEWEST, _MOST = 0.25, 6  # times the samples, for one move
_LIKED = 0.2  # how often the policy makes a move that it likes, against its favourite


class Ranking(NamedTuple):
    """A ranking sorts the moves of one kind."""

    best: Move
    fine: list[Move]  # too close to `best` to tell, the best first
    worse: list[Move]  # the most tempting first


class Estimates(NamedTuple):
    """These are the results of playouts at the round's end, as [moves, imagined positions]."""

    chances: Array
    leads: Array  # in score, over the mean of the rivals


def coach_for(turn: Turn[Any, Any], names: Sequence[str]) -> Coach:
    expert = expert_of(turn.game)
    own = evolve(turn, rng=Random(0))  # the caller's generator is neither read nor advanced
    return expert.coach(Playouts(expert.model, own), names)


def rank_all(coach: Coach) -> list[Ranking]:
    """Rank each kind of move. Their order is drawn, so that it tells the rivals nothing."""
    coach.playouts.reseed("order")
    kinds = coach.kinds
    coach.playouts.root.rng.shuffle(kinds)
    return [rank(coach, kind) for kind in kinds]


def rank(coach: Coach, kind: str) -> Ranking:
    """Search the moves of one of `coach.kinds`."""
    playouts, moves = coach.playouts, coach.moves_of(kind)
    if len(moves) == 1:
        return Ranking(moves[0], [], [])
    playouts.reseed(f"search {kind}")
    actions = playouts.actions_of(moves)
    found = weigh(playouts, actions, Budget(samples=round(_WORK * coach.effort / playouts.cost)))
    logits = playouts.logits[actions]
    best, *others = np.lexsort((-logits, -found.scores)).tolist()
    # An opening move gets no playouts, so the policy alone tells which are close.
    close = found.alive if found.samples.any() else [i for i in others if is_liked(coach, moves[i])]
    fine = [i for i in others if i in close or is_varied(coach, moves[i])]
    worse = sorted(set(others) - set(fine), key=lambda i: (-logits[i], i))
    return Ranking(moves[best], [moves[i] for i in fine], [moves[i] for i in worse])


def is_liked(coach: Coach, move: Move) -> bool:
    """Return whether the policy often makes this move, among those of its kind."""
    playouts = coach.playouts
    logits = playouts.logits[playouts.actions_of([move, *coach.moves_of(coach.kind(move))])]
    return bool(np.exp(logits[0] - logits.max()) >= _LIKED)


def is_varied(coach: Coach, move: Move) -> bool:
    """Return whether the expert mixes this move in, to keep its rivals guessing."""
    return coach.is_hidden(move) and is_liked(coach, move)


def chance_after(coach: Coach, move: Move, samples: int, seed: Seed = 0) -> float:
    """Estimate the chance of winning after a move, if the seat plays on as it has so far."""
    coach.playouts.reseed(f"chance {seed!s}")
    # One chance needs fewer samples than a small difference between two does.
    return float(estimate(coach, [move], samples // 2, by_habit=True).chances.mean())


def estimate(coach: Coach, moves: list[Move], samples: int, by_habit: bool = False) -> Estimates:
    playouts = coach.playouts
    root, seat, actions = playouts.root, playouts.seat, playouts.actions_of(moves)
    weight = playouts.model.importance(root) * _USUAL_LENGTH / (root.round_end - root.step)
    left = max(2, round(samples * min(max(weight, _FEWEST), _MOST)))
    parts = []
    while left:
        count = min(left, LARGEST_BATCH // len(actions))
        ended = playouts.to_round_end(actions, count, by_habit)
        scores = ended.scores()
        chances = ended.shares() if ended.is_over else coach.chances(ended)
        leads = scores[:, seat] - np.delete(scores, seat, axis=1).mean(axis=1)
        parts.append(np.reshape([chances[:, seat], leads], (2, -1, count)))
        left -= count
    return Estimates(*np.concatenate(parts, axis=2))
