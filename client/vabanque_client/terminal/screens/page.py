"""This module lays a page of text over another screen: help, the rules, the log."""

from collections.abc import Callable

from ..styled_text import Line, line, text_of, wrap
from .base import Command, Screen


class Page(Screen):
    """This screen shows a scrollable page of text over another screen."""

    def __init__(
        self, title: str, text: list[Line], close: Callable[[], None], from_end: bool = False
    ) -> None:
        self._title = title
        self._text = text
        self._close = close
        self._top = 10**9 if from_end else 0

    def arrow_hint(self) -> str:
        return "↑↓ scroll"

    def title(self) -> str:
        return self._title

    def draw(self, width: int, height: int) -> list[Line]:
        rows = [line(" ") + row for text in self._text for row in wrap(text, min(width - 2, 100))]
        self._top = max(0, min(self._top, len(rows) - height))
        if self._top + height < len(rows):
            return [*rows[self._top : self._top + height - 1], line(" ↓ more", "strong")]
        return rows[self._top :]

    def describe(self) -> list[str]:
        return [text_of(text) for text in self._text if text]

    def commands(self) -> list[Command]:
        return [Command("back", "closes this page", lambda _: self._close(), "escape")]

    def arrow(self, down: int, right: int) -> None:
        self._top += 3 * down + 15 * right


def sections(parts: list[tuple[str, str]]) -> list[Line]:
    return [row for head, text in parts for row in (line(f"{head}. ", "strong") + line(text), [])]
