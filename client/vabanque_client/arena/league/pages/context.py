"""This module gathers what the report and the students' pages are both made from."""

import itertools
import time
from functools import cache
from typing import NamedTuple

import jinja2
from attrs import Factory, define, evolve, field

from vabanque_protocol import STRATEGIES
from vabanque_protocol.games.record import Forfeit, Record
from vabanque_protocol.text import counted
from vabanque_protocol.validation import structure

from ...results import SeatResult, places
from ...standings import Row
from ..files import LeagueFiles
from ..grades import Grade
from ..leaderboard import Leaderboard
from ..store import LeagueStore, Version
from ..totals import Totals
from ..versions import Manifest
from .plot import shortened
from .redaction import PathRemover


class SeatOf(NamedTuple):
    """This tuple names one seat of one game."""

    number: int
    seat: int


class Placed(NamedTuple):
    """This is one seat's result, with its place in the game."""

    seat: int
    place: int
    result: SeatResult


@define(eq=False)
class Results:
    """The results are a league's totals and games, as they stand at the end of a run."""

    leaderboard: Leaderboard
    totals: Totals
    versions: list[Version]
    grades: list[Grade]
    store: LeagueStore
    files: LeagueFiles
    ranks: dict[int, int] = field(init=False)  # by version, as in standings.csv
    earlier: set[int] = field(init=False)  # the versions that a newer one has replaced
    house_bots: set[int] = field(init=False)  # under their own names, which anyone may read
    ended: str = field(init=False)  # the time of the last game, or empty
    _remove_paths: PathRemover = field(init=False)
    _own_files: dict[int, set[str]] = Factory(dict)

    def __attrs_post_init__(self) -> None:
        self.ranks = {row.id: rank for rank, row in enumerate(self.leaderboard.rated, start=1)}
        self.earlier = {row.id for row in self.rows if row.label != self.versions[row.id].name}
        students = {version.id for grade in self.grades for version in grade.versions}
        self.house_bots = {row.id for row in self.rows if row.label in STRATEGIES} - students
        ended = self.store.last_ended()
        self.ended = time.strftime("%Y-%m-%d %H:%M", time.localtime(ended)) if ended else ""
        self._remove_paths = PathRemover(self.files.folder)

    @property
    def rows(self) -> list[Row]:
        """A row of the standings for each version, by its id."""
        return self.totals.standings.rows

    def level_with(self, row: Row) -> list[Row]:
        """Return the others whose gap to a rated entrant may be chance."""
        real = self.leaderboard.real_gaps
        return [
            other
            for other in self.leaderboard.rated
            if other is not row and real.isdisjoint([(row.id, other.id), (other.id, row.id)])
        ]

    def finishing_order(self, number: int) -> list[Placed]:
        game = self.store.game(number)
        seats = map(Placed, range(len(game)), places(game), game)
        return sorted(seats, key=lambda seat: seat.place)

    def seat_names(self, number: int, seat: int) -> list[str]:
        """Name a game's seats for the author of one of them, who must not learn the others'."""
        lineup, rivals = [result.entrant for result in self.store.game(number)], itertools.count(1)
        names = {id: self.rows[id].label for id in self.house_bots} | {lineup[seat]: "Your bot"}
        return [names.get(entrant) or f"Rival {next(rivals)}" for entrant in lineup]

    def unnamed_record(self, number: int, seat: int) -> Record:
        """Return a game's record with `seat_names`. A forfeit's reason could quote its author."""
        record = structure(Record, self.store.details(number).record)
        forfeits = [Forfeit(each.seat, "it was disqualified") for each in record.forfeits or ()]
        return evolve(record, names=self.seat_names(number, seat), forfeits=forfeits or None)

    def without_paths(self, text: str, entrant: int) -> str:
        """Return an entrant's output, with no path but those within its own folder."""
        if entrant not in self._own_files:
            self._own_files[entrant] = set(Manifest.loads(self.versions[entrant].manifest).hashes)
        return self._remove_paths(text, self._own_files[entrant])


@cache
def templates() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "counted": counted,
        "shortened": shortened,
        "sentence": lambda text: f"{text[:1].upper()}{text[1:].rstrip('.')}.",
        "whole": "{:,.0f}".format,
        "tenths": "{:,.1f}".format,
        "points": "{:.0f}".format,
        "percent": "{:.0%}".format,
    }
    return pages
