"""A guided first game, as data. The player has seat 0, and moves are written as they are typed."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, frozen

from vabanque_protocol.games.base import Deals


@frozen
class Step:
    """One idea, and the move that tries it. Without a move, Enter goes on."""

    topic: str
    text: str  # at most three rows of the least window
    move: str = ""
    replies: Sequence[str] = ()  # the others' moves after it
    at: Callable[[Any], bool] | None = None  # the view to stop at, if not the latest


@frozen
class Lesson:
    """The other seats' names, the steps, and what is dealt."""

    rivals: Sequence[str]
    steps: Sequence[Step]
    deals: Deals = Factory(list)
