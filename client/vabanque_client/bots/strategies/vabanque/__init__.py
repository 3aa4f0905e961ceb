"""This package holds the built-in strategies for Vabanque."""

from ..base import Expert, Strategies
from .heuristics import greedy, steady


def _load_expert() -> Expert:
    from .coach import VabanqueCoach
    from .course import VabanqueCourse
    from .model import VabanqueModel

    return Expert(VabanqueModel(), VabanqueCoach, VabanqueCourse)


STRATEGIES = Strategies(greedy, steady, _load_expert)
