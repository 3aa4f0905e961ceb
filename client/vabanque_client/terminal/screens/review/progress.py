"""This module shows the progress bar of a running review."""

from collections.abc import Callable

from attrs import define, field

from ...errors import UnknownWord
from ...styled_text import Line, line, paragraphs
from ..base import Command, Screen
from .words import HELP, METHOD

_BAR = 50
_PLAIN_PARTS = 4  # how often the plain mode reports progress


@define(eq=False)
class ProgressScreen(Screen):
    """This screen shows a review's progress bar. Leaving it cancels the review."""

    game: str
    _whose: str
    _stop: Callable[[], None]
    _back: Callable[[], None]
    _done: int = field(default=0, init=False)
    _total: int = field(default=0, init=False)

    def advance(self, done: int, total: int) -> str:
        """Record progress. Return a sentence at each quarter of the way, or else nothing."""
        before, self._done, self._total = self._done, done, total
        is_news = before * _PLAIN_PARTS // total < done * _PLAIN_PARTS // total < _PLAIN_PARTS
        return self._count() if is_news else ""

    def title(self) -> str:
        return "Review"

    def draw(self, width: int, height: int) -> list[Line]:
        filled = _BAR * self._done // max(1, self._total)
        rows = [
            [],
            line(f"The expert is weighing {self._whose} moves.", "strong"),
            [],
            line("█" * filled, "blue") + line("·" * (_BAR - filled), "faint"),
            line(self._count() if self._total else ""),
            [],
            *paragraphs([METHOD], min(width - 4, 100)),
        ]
        return [line("  ") + row for row in rows]

    def describe(self) -> list[str]:
        return [f"The expert is weighing {self._whose} moves."]

    def prompt(self) -> Line:
        return line("That takes some seconds. Type back to stop it.")

    def commands(self) -> list[Command]:
        return [Command("back", "stops the review", lambda _: self._back(), "escape")]

    def help(self) -> list[tuple[str, str]]:
        return HELP

    def set_shown(self, shown: bool) -> None:
        if not shown:
            self._stop()

    def is_ready_for(self, typed: str) -> bool:
        return False

    def handle_text(self, typed: str) -> None:
        raise UnknownWord(typed.partition(" ")[0], "The review is not ready yet.", "")

    def _count(self) -> str:
        return f"{self._done} of {self._total} choices weighed."
