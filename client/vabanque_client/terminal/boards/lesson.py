"""A lesson is a guided first game, as data, for the terminal and the page alike.

The player has seat 0. Moves are written as they are typed.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, frozen

from vabanque_protocol.games.base import Deals, Options

CLOSING_WORDS = "You know enough {title} for a real game, where every move is your choice."


@frozen
class Step:
    """A step of a lesson explains one idea, and asks for a move or else to be read."""

    topic: str
    text: str  # at most four rows on a phone, which is about 150 characters
    move: str = ""
    tap: str = ""  # the same move in the page, worded to follow "Tap"
    replies: Sequence[str] = ()  # the others' moves after it
    at: Mapping[str, Any] = Factory(dict)  # fields of the view to stop at, if not the latest
    teaches: Sequence[str] = ()  # the game's terms that its text explains

    @property
    def moves(self) -> list[str]:
        return [self.move, *self.replies] if self.move else []

    def stops_at(self, view: Mapping[str, Any]) -> bool:
        return bool(self.at) and all(view.get(key) == value for key, value in self.at.items())


@frozen
class Lesson:
    """A lesson is a scripted game: the rivals' names, the steps, the deals and the options."""

    rivals: Sequence[str]
    steps: Sequence[Step]
    deals: Deals = Factory(list)
    options: Options = Factory(dict)  # also of the real game that follows

    def hidden_at(self, index: int) -> list[str]:
        """Return the terms that the board must leave out while a step is the last one told.

        The first step states the goal, so the board's own line for it would stand twice.
        """
        later = [term for step in self.steps[index + 1 :] for term in step.teaches]
        return later if index else ["goal", *later]
