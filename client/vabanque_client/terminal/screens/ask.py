"""Screens that ask a question: one for a typed answer, and one for a confirmation."""

from collections.abc import Callable

from ..styled_text import Line, indented, line
from .base import Command, Screen


class Ask(Screen):
    """A screen that asks one question, and passes the typed answer to a callback."""

    takes_any_text = True

    def __init__(
        self,
        title: str,
        question: str,
        answered: Callable[[str], None],
        back: Callable[[], None],
        *,
        secret: bool = False,
    ) -> None:
        self.secret = secret
        self._title = title
        self._question = question
        self._answered = answered
        self._back = back

    def title(self) -> str:
        return self._title

    def draw(self, width: int, height: int) -> list[Line]:
        return [[], *indented([self._question], width)]

    def prompt(self) -> Line:
        return line("Type it and press Enter. An empty line goes back.")

    def commands(self) -> list[Command]:
        return [Command("back", "goes back", lambda _: self._back(), "escape")]

    def other(self, typed: str) -> None:
        if typed.strip():
            self._answered(typed)
        else:
            self._back()
