"""This module judges and explains one move. It uses only its turn, so hindsight cannot count."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vabanque_protocol.games.base import Move

from ..bots.api import Turn
from ..bots.strategies import expert_of
from ..bots.strategies.budget import LARGEST_BATCH, Budget
from ..bots.strategies.coach import Coach, Remark
from ..bots.strategies.expert import candidates, one_thread, weigh
from ..bots.strategies.model import softmax
from ..bots.strategies.playouts import Playouts
from ..engine.layout import Array

_SEARCH = 4  # playouts for choosing the best move, for each sample that measures it
_USUAL_LENGTH = 20  # moves to a round's end. Nearer to it, playouts are cheap and more are made
_FEWEST, _MOST = 0.25, 6  # times the samples, for one move
_ERRORS = 2.5  # a mistake is beyond this many standard errors,
_LEAST_LOSS = 0.01  # and costs this much
# The policy looks beyond the round, as the playouts do not. So a move that it makes this often,
# against its favourite, must cost much more.
_LIKED, _LEAST_IF_LIKED = 0.2, 0.1
_PRIOR_SPREAD = 0.1  # one more sample is assumed this far off, so a few alike prove nothing


class MoveVerdict(NamedTuple):
    """A verdict is the judgement of one move. `ReviewedMove` describes the fields."""

    best: Move
    chance: float
    loss: float = 0.0
    level_loss: float = 0.0
    reason: str = ""


class Estimates(NamedTuple):
    """These are the results of playouts at the round's end, as [moves, imagined positions]."""

    chances: Array
    leads: Array  # in score, over the mean of the rivals


def coach_for(turn: Turn[Any, Any], names: Sequence[str]) -> Coach:
    expert = expert_of(turn.game)
    return expert.coach(Playouts(expert.model, turn), names)


def judge(turn: Turn[Any, Any], played: Move, names: Sequence[str], samples: int) -> MoveVerdict:
    with one_thread():
        coach = coach_for(turn, names)
        playouts, moves = coach.playouts, coach.alternatives(played)
        actions = np.array([playouts.root.moves.index(move) for move in moves])
        own = moves.index(played)
        best = int(weigh(playouts, actions, Budget(samples=_SEARCH * samples)).scores.argmax())
        chance = chance_after(coach, played, samples)
        odds = softmax(playouts.logits[actions])
        is_liked = odds[own] >= _LIKED * odds.max()
        if best == own or (is_liked and coach.is_hidden(played)):
            return MoveVerdict(played, chance)
        # New samples, since those that chose the best move flatter it.
        found = estimate(coach, actions[[own, best]], samples)
        losses, leads = (after[1] - after[0] for after in found)
        lead = float(leads.mean())
        least = _LEAST_IF_LIKED if is_liked else _LEAST_LOSS
        # A gamble that the true scores call for is no error.
        level_loss = 0.0 if clear_loss(-losses, _LEAST_LOSS) else coach.level_worth(lead)
        if not (loss := clear_loss(losses, least)):
            return MoveVerdict(played, chance, level_loss=level_loss)
        flaws, merits = coach.remarks(played), coach.remarks(moves[best])
    reason = contrast(flaws, merits, coach.gain(moves[best], lead))
    return MoveVerdict(moves[best], min(chance, 1 - loss), loss, level_loss, reason)


def recommend(
    turn: Turn[Any, Any], names: Sequence[str], budget: Budget, samples: int
) -> tuple[Move, str, float]:
    """Return the expert's move, its reason and the chance of winning after it."""
    with one_thread():
        coach = coach_for(turn, names)
        move = candidates(coach.playouts, budget)[0].move
        chance, remarks = chance_after(coach, move, samples), coach.remarks(move)
    return move, "It is the only move." if len(turn.legal) == 1 else praise(remarks), chance


def chance_after(coach: Coach, move: Move, samples: int) -> float:
    """Estimate the chance of winning after a move, if the seat plays on as it has so far."""
    actions = np.array([coach.playouts.root.moves.index(move)])
    # One chance needs fewer samples than a small difference between two does.
    return float(estimate(coach, actions, samples // 2, by_habit=True).chances.mean())


def estimate(coach: Coach, actions: Array, samples: int, by_habit: bool = False) -> Estimates:
    playouts = coach.playouts
    root, seat = playouts.root, playouts.seat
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


def clear_loss(losses: Array, least: float) -> float:
    """Return the mean loss, or 0 if it is small or may be noise."""
    count, mean = len(losses), float(losses.mean())
    variance = (((losses - mean) ** 2).sum() + _PRIOR_SPREAD**2) / (count - 1)
    return mean if mean > max(least, _ERRORS * math.sqrt(variance / count)) else 0.0


def contrast(played: Sequence[Remark], better: Sequence[Remark], gain: str) -> str:
    """Name the played move's worst flaw and the better move's best merit, where they differ.

    Where one of them is missing, the sentence `gain` says what the playouts found.
    """
    flaws = [r for r in played if r.worth < min(0, _worth(better, r.topic))]
    merits = [r for r in better if r.worth > max(0, _worth(played, r.topic))]
    said = [*_by_weight(flaws)[:1], *_by_weight(merits)[:1], gain]
    return " ".join(said[:2])


def praise(remarks: Sequence[Remark]) -> str:
    merits = _by_weight([remark for remark in remarks if remark.worth > 0])
    return " ".join(merits[:2]) or "Nothing stands out here, and no other move does better."


def _worth(remarks: Sequence[Remark], topic: str) -> float:
    return sum(remark.worth for remark in remarks if remark.topic == topic)


def _by_weight(remarks: Sequence[Remark]) -> list[str]:
    return [remark.text for remark in sorted(remarks, key=lambda remark: -abs(remark.worth))]
