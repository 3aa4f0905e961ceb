"""A lesson is a guided first game, as data. The player has seat 0; moves are written as typed."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, frozen

from vabanque_protocol.games.base import Deals, Options


@frozen
class Step:
    """A step of a lesson explains one idea, and asks for a move or else for Enter."""

    topic: str
    text: str  # at most three rows in the smallest window
    move: str = ""
    replies: Sequence[str] = ()  # the others' moves after it
    at: Callable[[Any], bool] | None = None  # the view to stop at, if not the latest
    explains: str = ""  # a part of the board, which the steps before this one hide


@frozen
class Lesson:
    """A lesson is a scripted game: the rivals' names, the steps, the deals and the options."""

    rivals: Sequence[str]
    steps: Sequence[Step]
    deals: Deals = Factory(list)
    options: Options = Factory(dict)  # also of the real game that follows
