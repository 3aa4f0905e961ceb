"""This module defines the `Screen` interface that both front ends draw, and its commands."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from attrs import frozen

from vabanque_protocol.text import fold, listing, quote

from ..errors import UnknownWord
from ..state.programs import Place
from ..styled_text import Line, text_of

_SHORTEST_CODE = 4


@frozen
class Command:
    """A command is what the player can type. The toolbar, help and completion are built from it."""

    usage: str
    help: str
    run: Callable[[str], object]  # called with the rest of the line
    key: str | None = None  # as prompt_toolkit names it
    in_toolbar: bool = False

    @property
    def word(self) -> str:
        return self.usage.split()[0]

    @property
    def needs_argument(self) -> bool:
        return self.word != self.usage and "[" not in self.usage


class Screen(ABC):
    """A screen supplies content, commands and a cursor to either front end. It does no I/O."""

    secret = False  # whether typing is hidden
    takes_any_text = False
    keys_can_quit = True
    game: str | None = None  # whose rules `rules` shows
    room_code: str | None = None  # of the room that it shows
    cursor: tuple[int, int] | None = (0, 0)

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]:
        """Draw the content as rows. A height of 0 means that the rows are for `describe`."""

    def describe(self) -> list[str]:
        """Describe the screen in lines of text, for the plain mode."""
        return [text for row in self.draw(200, 0) if (text := text_of(row).strip())]

    def content_key(self) -> object:
        """Return a key for the content. The plain mode reprints it for each new key but None."""
        return self

    def prompt(self) -> Line:
        return []

    def arrow_hint(self) -> str:
        """Return the toolbar's hint about the arrow keys."""
        return ""

    def corner(self) -> str:
        return ""

    def commands(self) -> list[Command]:
        return []

    def choices(self) -> list[list[str]]:
        """Return the grid of input lines among which the arrow keys choose."""
        return []

    def completions(self) -> list[str]:
        return [choice for row in self.choices() for choice in row if not choice.isdigit()]

    def known_words(self) -> list[str]:
        """Return the words, besides its present commands, that a mistyped one may have meant."""
        return [text.split()[0].rstrip("=") for text in self.completions()]

    def help(self) -> list[tuple[str, str]]:
        """Return the help text, as pairs of heading and paragraph."""
        return []

    @property
    def my_turn(self) -> bool:
        return False

    @property
    def programs_for(self) -> Place | None:
        """The place for which this screen offers programs, if it does."""
        return None

    def set_shown(self, shown: bool) -> None:  # noqa: B027
        """React to the screen being shown, or being replaced by another."""

    def tick(self) -> bool:
        """Advance timers, and return whether the screen changed. The shell calls this often."""
        return False

    def is_ready_for(self, typed: str) -> bool:
        """Return whether a piped line can be handled now, or must wait."""
        return True

    def pipe_error(self, typed: str) -> str:
        """Return the error, if any, that this piped line causes. The end of input is empty."""
        return ""

    @property
    def cursor_row(self) -> int:
        return self.cursor[0] if self.cursor else 0

    @property
    def selected(self) -> str:
        rows = self.choices()
        if self.cursor is None or not rows:
            return ""
        row = rows[min(self.cursor[0], len(rows) - 1)]
        return row[min(self.cursor[1], len(row) - 1)]

    def arrow(self, down: int, right: int) -> None:
        rows = self.choices()
        if not rows or self.cursor is None:
            self.cursor = (0, 0) if rows else self.cursor
            return
        if len(rows) == 1:
            down, right = 0, right + down
        y = (min(self.cursor[0], len(rows) - 1) + down) % len(rows)
        x = min(self.cursor[1], len(rows[y]) - 1) + right
        if not 0 <= x < len(rows[y]):
            y = (y + right) % len(rows)
            x = 0 if right > 0 else len(rows[y]) - 1
        self.cursor = (y, x)

    def handle_text(self, typed: str) -> None:
        """Handle a line that is no command, or raise `UserError`."""
        words = listing([*(command.word for command in self.commands()), "help"])
        cause = f"{quote(typed)} is not a command here."
        raise UnknownWord(typed.partition(" ")[0], cause, f"Type {words}.")


def find_command(commands: list[Command], typed: str) -> tuple[Command, str] | None:
    """Return the command that a line names, ignoring case, and the rest of the line."""
    first, _, rest = " ".join(typed.split()).partition(" ")
    for command in commands:
        if command.word == fold(first):
            return command, typed.strip()[len(first) :].strip()
    for command in commands:
        # Accept `joinABCD`, but never chat, which must not be sent by accident.
        glued = first[len(command.word) :]
        if first.lower().startswith(command.word) and _is_argument(glued, command):
            return command, f"{glued} {rest}".strip()
    return None


def _is_argument(glued: str, command: Command) -> bool:
    """Tell an argument that lacks its space from a slip, such as the last letter of `joinn`."""
    if command.usage.endswith(" CODE"):
        return len(glued) >= _SHORTEST_CODE
    return command.usage.endswith(" N") and glued.isdecimal()
