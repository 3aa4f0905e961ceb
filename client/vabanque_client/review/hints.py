"""This module suggests the expert's move for a turn, with a reason."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vabanque_protocol.games.base import Move

from ..bots.api import Turn
from ..bots.strategies.budget import Budget
from .api import SAMPLES

_BUDGET = Budget(seconds=0.3)


class Hint(NamedTuple):
    """A hint is a recommended move, with its reason and the chance of winning after it."""

    move: Move
    reason: str
    chance: float


def hint(turn: Turn[Any, Any], names: Sequence[str]) -> Hint:
    from .verdicts import recommend  # numpy is slow to import

    return Hint(*recommend(turn, names, _BUDGET, SAMPLES))
