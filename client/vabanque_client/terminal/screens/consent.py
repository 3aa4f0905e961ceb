"""Asks whether to go on with a server that is not as it was."""

from collections.abc import Callable

from vabanque_protocol.text import fold

from ..errors import UserError
from ..styled_text import Line, indented, line
from .base import Command, Screen


class Consent(Screen):
    """A screen that asks for confirmation. Only one word agrees, so a stray line cannot."""

    takes_any_text = True

    def __init__(
        self,
        title: str,
        text: list[str],
        word: str,
        agreed: Callable[[], None],
        back: Callable[[], None],
        unanswered: str,
    ) -> None:
        self._title = title
        self._text = text
        self._word = word
        self._agreed = agreed
        self._back = back
        self._unanswered = unanswered

    def title(self) -> str:
        return self._title

    def draw(self, width: int, height: int) -> list[Line]:
        return [[], *indented(self._text, width)]

    def describe(self) -> list[str]:
        return self._text

    def prompt(self) -> Line:
        return line(f"Type {self._word} to go on. An empty line goes back.")

    def commands(self) -> list[Command]:
        return [Command("back", "goes back", lambda _: self._back(), "escape")]

    def stops_pipe(self, typed: str) -> str:
        return "" if fold(typed) == self._word else self._unanswered

    def other(self, typed: str) -> None:
        if fold(typed) == self._word:
            self._agreed()
        elif fold(typed) in ("", "no", "back"):
            self._back()
        else:
            raise UserError(f"Only the word {self._word} goes on.")
