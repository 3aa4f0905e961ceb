"""This package holds the built-in strategies for Riffifi."""

from ..base import Expert, Strategies
from .heuristics import greedy, steady


def _load_expert() -> Expert:
    from .coach import RiffifiCoach
    from .course import RiffifiCourse
    from .model import RiffifiModel

    return Expert(RiffifiModel(), RiffifiCoach, RiffifiCourse)


STRATEGIES = Strategies(greedy, steady, _load_expert)
