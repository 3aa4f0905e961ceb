"""This module explains why one move is better than another, from a coach's remarks on both."""

from collections.abc import Sequence
from typing import TypeVar

from vabanque_protocol.games.base import Move

from ..bots.strategies.coach import Coach, Remark, sentence
from .judgement import Ranking

T = TypeVar("T")

_WEIGHTY = 0.4  # of the weightiest merit
_TEMPTING = 4  # a hint warns against one of this many worse moves
_LEAST_GAIN = 0.005  # in a level game. Fewer points are not worth naming


def why_better(coach: Coach, better: Move, played: Move, points: float) -> str:
    """Name the played move's worst flaw and the better move's best merit, where they differ.

    Where one of them is missing, say what the playouts found: `points` more for `better`.
    """
    good, bad = coach.remarks(better), coach.remarks(played)
    gain = f"by the round's end, {coach.name(better)} does"
    if points * coach.level_worth > _LEAST_GAIN:
        gain += f" about {coach.amount(points)} better than {coach.name(played)}"
    else:
        gain += f" more for your chance to win than {coach.name(played)}"
    flaw, merit = flaws(bad, good)[:1], merits(good, bad)[:1]
    if flaw and merit:
        return _side_by_side(flaw[0], merit[0], _is_contrast(coach, merit[0], good, flaw[0], bad))
    remark, *_ = flaw + merit + merits(good, [])
    return f"{sentence(remark.text)} {sentence(gain)}"


def why_best(coach: Coach, ranking: Ranking) -> str:
    """Name a merit of the best move, and a flaw that it does not share with a tempting one."""
    good, worse = coach.remarks(ranking.best), list(map(coach.remarks, ranking.worse))
    lessons: dict[str, str] = {}
    for bad in [bad for bad in worse if flaws(bad, good)][:_TEMPTING]:
        for flaw in flaws(bad, good)[:2]:
            merit = _merit(coach, good, bad)
            is_contrast = _is_contrast(coach, merit, good, flaw, bad)
            lessons.setdefault(flaw.topic, _side_by_side(merit, flaw, is_contrast))
    if lessons:
        return _in_turn(coach, list(lessons.values()))
    said = sentence(_merit(coach, good, worse[0] if worse else []).text)
    if not worse:
        return said
    best, other = coach.name(ranking.best), coach.name(ranking.worse[0])
    return f"{said} The expert expects more from {best} than from {other}."


def flaws(remarks: Sequence[Remark], other: Sequence[Remark]) -> list[Remark]:
    """Return what speaks against a move more than against another, the weightiest first."""
    return _by_weight([r for r in remarks if r.worth < min(0, _worth(other, r.topic))])


def merits(remarks: Sequence[Remark], other: Sequence[Remark]) -> list[Remark]:
    """Return what speaks for a move more than for another, the weightiest first."""
    return _by_weight([r for r in remarks if r.worth > max(0, _worth(other, r.topic))])


def _merit(coach: Coach, good: list[Remark], bad: list[Remark]) -> Remark:
    """Pick one of the weighty merits, if possible among those that the other move lacks."""
    found = merits(good, bad) or merits(good, [])
    return _in_turn(coach, [merit for merit in found if merit.worth >= _WEIGHTY * found[0].worth])


def _is_contrast(
    coach: Coach, merit: Remark, good: list[Remark], flaw: Remark, bad: list[Remark]
) -> bool:
    """Return whether two remarks answer one question, and neither holds for the other move too."""
    is_opposed = merit.topic == flaw.topic or flaw.topic in coach.opposites.get(merit.topic, ())
    return is_opposed and _worth(good, flaw.topic) >= 0 >= _worth(bad, merit.topic)


def _side_by_side(one: Remark, other: Remark, is_contrast: bool) -> str:
    second = f"by contrast, {other.text}" if is_contrast else other.text
    return f"{sentence(one.text)} {sentence(second)}"


def _in_turn(coach: Coach, choices: Sequence[T]) -> T:
    """Pick by the seat's turn, so that one hint after another teaches something else."""
    return choices[coach.turn.step // coach.turn.players % len(choices)]


def _worth(remarks: Sequence[Remark], topic: str) -> float:
    return sum(remark.worth for remark in remarks if remark.topic == topic)


def _by_weight(remarks: Sequence[Remark]) -> list[Remark]:
    return sorted(remarks, key=lambda remark: -abs(remark.worth))
