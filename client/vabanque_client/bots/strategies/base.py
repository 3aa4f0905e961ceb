"""What each game's folder gives the registry. It imports no numpy, which is slow to import."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from vabanque_protocol.games.base import Move

from ..api import Turn
from .budget import Budget

if TYPE_CHECKING:
    from .coach import Coach
    from .course import Course
    from .model import Model

Strategy = Callable[[Turn[Any, Any], Budget], Move]


class Expert(NamedTuple):
    """What the expert is told of one game: to play it, to explain it, and to be trained."""

    model: "Model"
    coach: "type[Coach]"
    course: "type[Course]"


class Strategies(NamedTuple):
    """One game's, beside `random`. It may lack any of them."""

    greedy: Strategy | None = None
    steady: Strategy | None = None
    load_expert: Callable[[], Expert] | None = None
