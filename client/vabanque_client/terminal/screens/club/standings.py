"""The standings show a game's ratings, one page at a time."""

from itertools import pairwise

from attrs import define

from vabanque_protocol import limits
from vabanque_protocol.text import counted, isolate, listing
from vabanque_protocol.wire.messages import StandingsRow

from ...boards import BOARDS, title_of
from ...settings import LEVEL_OF
from ...state.standings import StandingsTable
from ...styled_text import Line, cell, line, shorten
from .listing import Listing

PAGE = 12
KINDS = {"people": False, "programs": True, "all": None}
_KIND_OF = {program: word for word, program in KINDS.items()}
_NOBODY = "Nobody has a rating in this season. A finished rated game gives one."
_PROVISIONAL = f"Provisional, with no rank before {limits.PROVISIONAL_GAMES} games:"


def bot_label(strategy: str) -> str:
    return f"({LEVEL_OF[strategy]} bot)" if strategy in LEVEL_OF else "(bot)"


@define(eq=False)
class StandingsScreen(Listing):
    """This screen shows one page of a game's ratings, from place `start` + 1 on."""

    opens = "player"

    _table: StandingsTable
    _start: int
    _own_name: str
    _has_kinds: bool = False  # whether the server can tell people from programs

    @property
    def _rows(self) -> list[StandingsRow]:
        return self._table.rows[self._start : self._start + PAGE]

    @property
    def _first_provisional(self) -> int | None:
        return next((index for index, row in enumerate(self._rows) if row.provisional), None)

    def title(self) -> str:
        table = self._table
        past = f" of {table.seasons}" if table.season < table.seasons else ""
        only = "" if table.program is None else f" · {_KIND_OF[table.program]}"
        return f"Standings · {title_of(table.game)} · season {table.season}{past}{only}"

    def heading(self, width: int) -> list[Line]:
        if not self._rows:
            return [[], line(_NOBODY)]
        rows = [[], line(f"{'':6}{'Name':35}{'Rating':>6}{'Games':>7}{'Wins':>6}", "faint")]
        return [*rows, line(_PROVISIONAL, "faint")] if self._first_provisional == 0 else rows

    def item(self, index: int, width: int, picked: bool) -> list[Line]:
        row, style = self._rows[index], "selected" if picked else ""
        rows = [
            line(f"{self._rank(index):>6}", style)
            + cell(self._name(row), 35, style)
            + line(f"{row.rating:>6}{row.games:>7}{row.wins:>6}", style)
        ]
        is_last_ranked = index + 1 == self._first_provisional
        return [*rows, [], line(_PROVISIONAL, "faint")] if is_last_ranked else rows

    def footer(self) -> str:
        if not self._rows:
            return ""
        return f"{self._start + 1} to {self._start + len(self._rows)} of {self._table.total:,}."

    def describe(self) -> list[str]:
        rows = [
            f"{self._rank(index)}{self._name(row)}: rating {row.rating}, "
            f"{counted(row.wins, 'win')} in {counted(row.games, 'game')}."
            for index, row in enumerate(self._rows)
        ]
        if self._first_provisional is not None:
            rows.insert(self._first_provisional, _PROVISIONAL)
        return [*rows, self.footer() or _NOBODY]

    def prompt(self) -> Line:
        table = self._table
        games = list(BOARDS)
        other = dict(pairwise([*games, games[0]])).get(table.game, games[0])
        words = [*self.paging_words(), "player NAME", f"standings {other}"]
        if table.seasons > 1:
            words.append(f"standings {table.season - 1 or table.seasons}")
        if self._has_kinds:
            following = dict(pairwise([*KINDS, "people"]))[_KIND_OF[table.program]]
            words.append(f"standings {following}")
        return line(f"Type {listing([*words, 'back'])}.")

    def choices(self) -> list[list[str]]:
        return [[f"player {row.name}"] for row in self._rows]

    def _rank(self, index: int) -> str:
        return "" if self._rows[index].provisional else f"{self._start + index + 1}. "

    def _name(self, row: StandingsRow) -> str:
        if row.bot:
            return f"{row.name} {bot_label(row.name)}"
        label = " (you)" if row.name == self._own_name else " (program)" if row.program else ""
        return (shorten(isolate(row.name), 24) if label else isolate(row.name)) + label
