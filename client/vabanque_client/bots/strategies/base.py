"""A game registers its strategies with these types. This module avoids numpy's slow import."""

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
    """This holds the game-specific parts of the expert, for playing, explaining and training."""

    model: "Model"
    coach: "type[Coach]"
    course: "type[Course]"


class Strategies(NamedTuple):
    """This lists the strategies that a game has beside `random`. Each is optional."""

    greedy: Strategy | None = None
    steady: Strategy | None = None
    load_expert: Callable[[], Expert] | None = None
