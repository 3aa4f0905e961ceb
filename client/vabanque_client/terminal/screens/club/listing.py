"""This module defines the base of the club's screens: a paged list of items."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from attrs import define, frozen

from ...errors import UserError
from ...styled_text import Line, line
from ..base import Command, Screen


@frozen
class PageLinks:
    """These links lead from a page to other screens."""

    back: Callable[[], None]
    beneath: Screen  # the lobby, room or form from which the first of these pages was opened
    commands: Sequence[Command] = ()
    previous: Callable[[], None] | None = None
    next: Callable[[], None] | None = None


@define(eq=False)
class Listing(Screen):
    """This screen lists one page of items, of which Enter opens one. Each page is a new screen."""

    opens = ""  # what Enter does, for the toolbar

    links: PageLinks

    @abstractmethod
    def heading(self, width: int) -> list[Line]: ...

    @abstractmethod
    def item(self, index: int, width: int, picked: bool) -> list[Line]: ...

    def footer(self) -> str:
        return ""

    def arrow_hint(self) -> str:
        parts = [f"↑↓ choose · Enter {self.opens}"] if self.choices() else []
        return " · ".join(parts + (["←→ page"] if self.links.next or self.links.previous else []))

    def draw(self, width: int, height: int) -> list[Line]:
        width = min(width - 4, 120)
        top = [line("   ") + row for row in self.heading(width)]
        foot = [line(f"   {self.footer()}", "faint")] if self.footer() else []
        rows: list[Line] = []
        needed = 0
        for index in range(len(self.choices())):
            picked = index == self.cursor_row
            for number, row in enumerate(self.item(index, width, picked)):
                rows.append(line(" ▶ " if picked and not number else "   ", "turn") + row)
            needed = len(rows) if picked else needed
        space = max(1, height - len(top) - len(foot))
        rows = rows[max(0, needed - space) :][:space]
        return [*top, *rows, *([[]] if len(rows) < space else []), *foot]

    def commands(self) -> list[Command]:
        links = self.links
        own = [
            Command("next", "shows the next page", lambda _: _turn(links.next, "last")),
            Command("previous", "shows the page before", lambda _: _turn(links.previous, "first")),
            Command("back", "goes back", lambda _: links.back(), "escape"),
        ]
        return [*own, *links.commands]

    def arrow(self, down: int, right: int) -> None:
        if down:
            super().arrow(down, 0)
        elif turn := self.links.next if right > 0 else self.links.previous:
            turn()

    def paging_words(self) -> list[str]:
        return ["next"] * bool(self.links.next) + ["previous"] * bool(self.links.previous)


def _turn(page: Callable[[], None] | None, end: str) -> None:
    if page is None:
        raise UserError(f"This is the {end} page.")
    page()
