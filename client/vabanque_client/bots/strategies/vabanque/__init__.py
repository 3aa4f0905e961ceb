"""The built-in strategies for Vabanque."""

from ...api import VabanqueTurn
from ..budget import Advice, Budget, Strategy
from . import greedy, steady


def _expert(turn: VabanqueTurn, budget: Budget) -> Advice:
    # numpy is slow to import, and no other strategy needs it.
    from ..expert import advise
    from .model import VabanqueModel

    return advise(VabanqueModel(), turn, budget)


STRATEGIES: dict[str, Strategy] = {
    "greedy": greedy.advise,
    "steady": steady.advise,
    "expert": _expert,
}
