"""This module exports every ended game as CSV, with a row for each seat."""

import csv
from collections.abc import Iterator
from pathlib import Path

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

CSV_VERSION = 1
_COLUMNS = "date,room,game,name,score,win,rating,change,rated,seat,reason,version"


def write_csv(reader: Reader, path: Path) -> tuple[int, list[str]]:
    """Write the file. Return how many games it has, and the codes of the unreadable ones."""
    written, unreadable = 0, []
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS.split(","))
        for code, stored in reader.results():
            try:
                found = reader.result(code, stored)
                result = found if isinstance(found, GameResult) else _replayed(found)
            except (StoreError, Refusal):
                unreadable.append(code)
            else:
                writer.writerows(_rows(code, result))
                written += 1
    return written, unreadable


def _replayed(game: StoredGame) -> GameResult:
    room = game.room
    match = Match(Setup.of(room.game, room.players, room.options), room.deals or [])
    for played in game.moves:
        match.play(*played)
    return unrated_result(room, match.outcome)


def _rows(code: str, result: GameResult) -> Iterator[list[object]]:
    date = "" if result.ended is None else utc_time(result.ended)
    # A rating is not always that of the name: it may be a house strategy's, or a leaver's.
    # Where a substitute was rated too, the seat's row is that of its first holder.
    ratings = {c.seat: (c.rating, c.change, spreadsheet_text(c.name)) for c in result.changes[::-1]}
    for seat, (name, score) in enumerate(zip(result.names, result.scores, strict=False)):
        outcome = spreadsheet_text(name), score, int(seat in result.winners)
        rating = ratings.get(seat, ("", "", ""))
        yield [date, code, result.game, *outcome, *rating, seat, result.reason, CSV_VERSION]
