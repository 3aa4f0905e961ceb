"""The standings show a game's ratings, one page at a time."""

from itertools import pairwise

from attrs import define

from vabanque_protocol import limits
from vabanque_protocol.text import counted, isolate, listing
from vabanque_protocol.wire.messages import StandingsReply, StandingsRow

from ...boards import BOARDS, title_of
from ...settings import LEVEL_OF
from ...styled_text import Line, cell, line
from .listing import Listing

PAGE = 12
_NOBODY = "Nobody has a rating in this season. A finished game gives one."


def bot_label(strategy: str) -> str:
    return f"({LEVEL_OF[strategy]} bot)" if strategy in LEVEL_OF else "(bot)"


@define(eq=False)
class StandingsScreen(Listing):
    """This screen shows one page of a game's ratings, from place `start` + 1 on."""

    opens = "player"

    _reply: StandingsReply
    _start: int
    _own_name: str

    @property
    def _rows(self) -> list[StandingsRow]:
        return self._reply.rows[:PAGE]

    def title(self) -> str:
        reply = self._reply
        past = f" of {reply.seasons}" if reply.season < reply.seasons else ""
        return f"Standings · {title_of(reply.game)} · season {reply.season}{past}"

    def heading(self, width: int) -> list[Line]:
        if not self._rows:
            return [[], line(_NOBODY)]
        return [[], line(f"{'':6}{'Name':31}{'Rating':>6}{'Games':>7}{'Wins':>6}", "faint")]

    def item(self, index: int, width: int, picked: bool) -> list[Line]:
        row, style = self._rows[index], "selected" if picked else ""
        return [
            line(f"{self._start + index + 1:>4}. ", style)
            + cell(self._name(row), 31, style)
            + line(f"{row.rating:>6}{row.games:>7}{row.wins:>6}", style)
            + line(" provisional" if row.provisional else "", "faint")
        ]

    def footer(self) -> str:
        if not self._rows:
            return ""
        places = f"{self._start + 1} to {self._start + len(self._rows)} of {self._reply.total:,}."
        if any(row.provisional for row in self._rows):
            return f"{places} A rating is provisional before {limits.PROVISIONAL_GAMES} games."
        return places

    def describe(self) -> list[str]:
        rows = [
            f"{place}. {self._name(row)}: rating {row.rating}"
            f"{', provisional' if row.provisional else ''}, "
            f"{counted(row.wins, 'win')} in {counted(row.games, 'game')}."
            for place, row in enumerate(self._rows, self._start + 1)
        ]
        return [*rows, self.footer() or _NOBODY]

    def prompt(self) -> Line:
        reply = self._reply
        games = list(BOARDS)
        other = dict(pairwise([*games, games[0]])).get(reply.game, games[0])
        words = [*self.paging_words(), "player NAME", f"standings {other}"]
        if reply.seasons > 1:
            words.append(f"standings {reply.season - 1 or reply.seasons}")
        return line(f"Type {listing([*words, 'back'])}.")

    def choices(self) -> list[list[str]]:
        return [[f"player {row.name}"] for row in self._rows]

    def _name(self, row: StandingsRow) -> str:
        if row.bot:
            return f"{row.name} {bot_label(row.name)}"
        return isolate(row.name) + (" (you)" if row.name == self._own_name else "")
