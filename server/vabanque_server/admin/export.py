"""This module exports ended games and ended tournaments as CSV."""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.text import spreadsheet_text

from ..club.results import unrated_result
from ..rooms.history import utc_time
from ..storage.errors import StoreError
from ..storage.reader import Reader
from ..storage.schema import GameResult
from ..storage.store import StoredGame
from ..storage.tournaments import SavedTournament
from ..tournaments.standings import standings

T = TypeVar("T")
Row = list[object]

GAMES_VERSION = 1
TOURNAMENTS_VERSION = 1
_GAME_COLUMNS = "date,room,game,name,score,win,rating,change,rated,seat,reason,version"
_TOURNAMENT_COLUMNS = "date,tournament,title,game,rounds,place,name,points,games,wins,version"


def write_games(reader: Reader, path: Path) -> tuple[int, list[str]]:
    """Write a row for each seat. Return how many games that is, and the unreadable ones' codes."""

    def rows(code: str, stored: str | None) -> Iterator[Row]:
        found = reader.result(code, stored)
        return _game_rows(code, found if isinstance(found, GameResult) else _replayed(found))

    return _write(path, _GAME_COLUMNS, reader.results(), rows)


def write_tournaments(reader: Reader, path: Path) -> tuple[int, list[str]]:
    """Write a row for each entrant. Return the same as `write_games`."""
    return _write(path, _TOURNAMENT_COLUMNS, reader.ended_tournaments(), _tournament_rows)


def _write(
    path: Path,
    columns: str,
    items: Iterable[tuple[str, T]],
    rows_of: Callable[[str, T], Iterator[Row]],
) -> tuple[int, list[str]]:
    written, unreadable = 0, []
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns.split(","))
        for code, stored in items:
            try:
                rows = list(rows_of(code, stored))
            except (StoreError, Refusal):
                unreadable.append(code)
            else:
                writer.writerows(rows)
                written += 1
    return written, unreadable


def _replayed(game: StoredGame) -> GameResult:
    room = game.room
    match = Match(Setup.of(room.game, room.players, room.options), room.deals or [])
    for played in game.moves:
        match.play(*played)
    return unrated_result(room, match.outcome)


def _game_rows(code: str, result: GameResult) -> Iterator[Row]:
    date = "" if result.ended is None else utc_time(result.ended)
    # A rating is not always that of the name: it may be a house strategy's, or a leaver's.
    # Where a substitute was rated too, the seat's row is that of its first holder.
    ratings = {c.seat: (c.rating, c.change, spreadsheet_text(c.name)) for c in result.changes[::-1]}
    for seat, (name, score) in enumerate(zip(result.names, result.scores, strict=False)):
        outcome = spreadsheet_text(name), score, int(seat in result.winners)
        rating = ratings.get(seat, ("", "", ""))
        yield [date, code, result.game, *outcome, *rating, seat, result.reason, GAMES_VERSION]


def _tournament_rows(code: str, stored: str) -> Iterator[Row]:
    saved = SavedTournament.loads(stored)
    title = spreadsheet_text(saved.title or "")
    about = utc_time(saved.ended or 0), code, title, saved.game, len(saved.tables)
    for place, total in enumerate(standings(saved), 1):
        name = spreadsheet_text(saved.entrants[total.entrant].name)
        yield [*about, place, name, total.points, total.games, total.wins, TOURNAMENTS_VERSION]
