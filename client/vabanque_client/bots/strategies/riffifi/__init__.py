"""The built-in strategies for Riffifi."""

from ...api import RiffifiTurn
from ..budget import Advice, Budget, Strategy
from . import greedy, steady


def _expert(turn: RiffifiTurn, budget: Budget) -> Advice:
    # numpy is slow to import, and no other strategy needs it.
    from ..expert import advise
    from .model import RiffifiModel

    return advise(RiffifiModel(), turn, budget)


STRATEGIES: dict[str, Strategy] = {
    "greedy": greedy.advise,
    "steady": steady.advise,
    "expert": _expert,
}
