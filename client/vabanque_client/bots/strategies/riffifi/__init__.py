"""The built-in strategies for Riffifi."""

from vabanque_protocol.games.base import Move

from ...api import RiffifiTurn
from ..budget import Budget, Strategy
from . import greedy, steady


def _expert(turn: RiffifiTurn, budget: Budget) -> Move:
    # numpy is slow to import, and no other strategy needs it.
    from ..expert import choose
    from .model import RiffifiModel

    return choose(RiffifiModel(), turn, budget)


STRATEGIES: dict[str, Strategy] = {
    "greedy": greedy.choose,
    "steady": steady.choose,
    "expert": _expert,
}
