"""This module computes new ratings with openskill's Plackett-Luce model."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from openskill.models import PlackettLuce

_MODEL = PlackettLuce()
_START, _POINTS_PER_MU = 1500, 40


class Skill(NamedTuple):
    """A skill is the model's estimate of one player. The default is a newcomer's."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        return round(_START + _POINTS_PER_MU * (self.mu - _MODEL.mu))


def rate(skills: Sequence[Skill], scores: Sequence[float]) -> list[Skill]:
    """Return each seat's skill after a game in which a higher score is better.

    Given two shared winners, openskill lets third place gain as much as they do. So it is given no
    tie: equals take each of their places in turn, and get the mean. They are lined up by skill and
    never by seat, in both directions.
    """
    ranked = sorted(range(len(skills)), key=lambda seat: (-scores[seat], skills[seat]))
    groups = [list(seats) for _, seats in itertools.groupby(ranked, lambda seat: scores[seat])]
    turns = range(math.lcm(*map(len, groups)))
    orders = {
        tuple(group[(turn + way * n) % len(group)] for group in groups for n in range(len(group)))
        for turn, way in itertools.product(turns, (1, -1))
    }
    outcomes: defaultdict[tuple[float, Skill], list[Skill]] = defaultdict(list)
    for order in orders:
        rated = _MODEL.rate([[_MODEL.rating(*skills[seat])] for seat in order])
        for seat, (new,) in zip(order, rated, strict=True):
            outcomes[scores[seat], skills[seat]].append(Skill(new.mu, new.sigma))
    return [mean(outcomes[each]) for each in zip(scores, skills, strict=True)]


def mean(skills: Sequence[Skill]) -> Skill:
    return Skill(fmean(skill.mu for skill in skills), fmean(skill.sigma for skill in skills))
