"""This module defines a numbered menu."""

from collections.abc import Callable, Sequence

from attrs import define

from ..styled_text import Line, indented, line
from .base import Command, Screen


@define(eq=False)
class Menu(Screen):
    """A menu is a screen with a numbered list of commands, each run by its word or its number."""

    _title: str
    _intro: Sequence[str]
    _items: list[Command]
    _back: Callable[[], None] | None = None
    _other: Callable[[str], None] | None = None
    _first: int | None = None  # the number of an item that stands above the rest, and keeps it

    def arrow_hint(self) -> str:
        return "↑↓ choose · Enter go"

    def title(self) -> str:
        return self._title

    def draw(self, width: int, height: int) -> list[Line]:
        rows = [[], *indented(self._intro, width), []]
        for number in self._numbers():
            item = self._items[number - 1]
            picked = height > 0 and self.selected == str(number)
            rows.append(line(f"  {'▶' if picked else ' '} ", "turn"))
            rows[-1] += line(f" {number}  {item.help} ", "selected" if picked else "")
            if number == self._first:
                rows.append([])
        return rows

    def prompt(self) -> Line:
        return line("Choose by number.")

    def commands(self) -> list[Command]:
        named = [item for item in self._items if item.word.isalpha()]
        back = self._back
        return named + ([Command("back", "goes back", lambda _: back(), "escape")] if back else [])

    def choices(self) -> list[list[str]]:
        return [[str(number)] for number in self._numbers()]

    def handle_text(self, typed: str) -> None:
        if [typed.strip()] in self.choices():
            self._items[int(typed) - 1].run("")
        elif self._other and ("." in typed or ":" in typed):
            self._other(typed)
        else:
            super().handle_text(typed)

    def _numbers(self) -> list[int]:
        return sorted(range(1, len(self._items) + 1), key=lambda number: number != self._first)
