"""These screens ask a question: one for a typed answer, and one for a confirmation."""

from collections.abc import Callable

from attrs import define

from vabanque_protocol.text import fold

from ..errors import UserError
from ..styled_text import Line, indented, line
from .base import Command, Screen


@define(eq=False)
class Ask(Screen):
    """This screen asks one question, and passes the typed answer to a callback."""

    takes_any_text = True

    _title: str
    _question: str
    _answered: Callable[[str], None]
    _back: Callable[[], None]
    secret: bool = False

    def title(self) -> str:
        return self._title

    def draw(self, width: int, height: int) -> list[Line]:
        return [[], *indented([self._question], width)]

    def prompt(self) -> Line:
        return line("Type it and press Enter. An empty line goes back.")

    def commands(self) -> list[Command]:
        return [Command("back", "goes back", lambda _: self._back(), "escape")]

    def handle_text(self, typed: str) -> None:
        if typed.strip():
            self._answered(typed)
        else:
            self._back()


@define(eq=False)
class Consent(Screen):
    """This screen asks for confirmation. Only one word agrees, so a stray line cannot."""

    takes_any_text = True

    _title: str
    _text: list[str]
    _word: str
    _agreed: Callable[[], None]
    _back: Callable[[], None]
    _unanswered: str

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

    def pipe_error(self, typed: str) -> str:
        return "" if fold(typed) == self._word else self._unanswered

    def handle_text(self, typed: str) -> None:
        if fold(typed) == self._word:
            self._agreed()
        elif fold(typed) in ("", "no", "back"):
            self._back()
        else:
            raise UserError(f"Only the word {self._word} goes on.")
