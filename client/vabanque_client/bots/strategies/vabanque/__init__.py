"""The built-in strategies for Vabanque."""

from vabanque_protocol.games.base import Move

from ...api import VabanqueTurn
from ..budget import Budget, Strategy
from . import greedy, steady


def _expert(turn: VabanqueTurn, budget: Budget) -> Move:
    # numpy is slow to import, and no other strategy needs it.
    from ..expert import choose
    from .model import VabanqueModel

    return choose(VabanqueModel(), turn, budget)


STRATEGIES: dict[str, Strategy] = {
    "greedy": greedy.choose,
    "steady": steady.choose,
    "expert": _expert,
}
