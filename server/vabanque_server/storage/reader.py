"""This module reads a data folder from another process. It never writes, or blocks a server."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

from .database import (
    DATABASE,
    LOCK,
    check_application,
    check_pages,
    check_version,
    lenient_text,
    side_file,
)
from .errors import FolderError, damaged, error_code, is_damage, reading
from .migration import copy_database, file_uri
from .schema import GameResult
from .store import StoredGame, stored_game

# A long read would keep a running server from folding its write-ahead log back.
_ROWS_AT_ONCE = 500


class Summary(NamedTuple):
    """A summary counts what a data folder holds."""

    unfinished_rooms: int
    ended_games: int
    members: int = 0
    season: int = 1

    def lines(self) -> list[str]:
        return [
            f"Unfinished rooms: {self.unfinished_rooms:,}",
            f"Members: {self.members:,}",
            f"Ended games: {self.ended_games:,}",
            f"Season: {self.season}",
        ]


class Reader:
    """A reader queries a database of any version up to this release's, without migrating it."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database = database
        self._path = path
        version = check_version(database, path)
        self._has_club, self._has_tournaments = version >= 2, version >= 3
        check_application(database, path)

    def summary(self) -> Summary:
        rooms = self._value("SELECT count(*) FROM rooms")
        games = self._value("SELECT max(rowid) FROM ended") or 0
        if not self._has_club:
            return Summary(rooms, games)
        season = self._value("SELECT value FROM server WHERE name = 'season'") or 1
        return Summary(rooms, games, self._value("SELECT count(*) FROM members"), season)

    def results(self) -> Iterator[tuple[str, str | None]]:
        """Yield each game's code and stored result, oldest first, as `result` takes them."""
        if self._has_club:
            query = "SELECT id, code, result FROM results WHERE id > ? ORDER BY id"
        else:
            query = "SELECT rowid, code, NULL FROM ended WHERE rowid > ? AND length(moves) > 1"
        last = 0
        while rows := self._database.execute(f"{query} LIMIT {_ROWS_AT_ONCE}", (last,)).fetchall():
            yield from (row[1:] for row in rows)
            last = rows[-1][0]

    def result(self, code: str, stored: str | None) -> GameResult | StoredGame:
        """Parse a result, or load the moves of a game of version 1. Raises `StoreError`."""
        with reading():
            if stored is not None:
                return GameResult.loads(stored)
            query = "SELECT room, moves FROM ended WHERE code = ?"
            ((room, moves),) = self._database.execute(query, (code,)).fetchall()
            return stored_game(room, msgpack.unpackb(moves))

    def ended_tournaments(self) -> Iterator[tuple[str, str]]:
        """Yield each ended tournament's code and stored text, in the order of their ends."""
        if not self._has_tournaments:
            return
        ended = "SELECT code FROM tournaments WHERE ended NOT NULL ORDER BY ended, rowid"
        for (code,) in self._database.execute(ended).fetchall():
            query = "SELECT code, tournament FROM tournaments WHERE code = ?"
            yield from self._database.execute(query, (code,)).fetchall()

    def copy_to(self, target: Path) -> None:
        """Copy a snapshot into an empty file and check it, so that no damaged one passes."""
        try:
            copy_database(self._database, target)
        except sqlite3.OperationalError as error:  # the source has been read, so it is the target
            raise OSError(str(error)) from None
        with closing(sqlite3.connect(f"{file_uri(target)}?immutable=1", uri=True)) as copy:
            check_pages(copy, self._path)

    def _value(self, query: str) -> Any:
        rows = self._database.execute(query).fetchall()
        return rows[0][0] if rows else None


@contextmanager
def read_folder(folder: Path) -> Iterator[Reader]:
    """Yield a reader. Raises `FolderError`, also afterwards if the reads cannot be trusted."""
    path = folder / DATABASE
    if side_file(path, "journal").exists():
        raise FolderError(
            f"The database {path} is in the middle of an upgrade or a repair. "
            "Let the server start, and then try again."
        )
    # Without a log no server has it open, and even `mode=ro` would leave new files behind.
    has_log, written = side_file(path, "wal").exists(), path.stat().st_mtime_ns
    uri = f"{file_uri(path)}?{'mode=ro' if has_log else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:
            database.text_factory = lenient_text
            yield Reader(database, path)
    except sqlite3.Error as error:
        if is_damage(error):
            raise damaged(path, str(error)) from None
        raise FolderError(
            f"Cannot read the database {path} ({error}). Run this as the server's user."
        ) from None
    if not has_log and path.stat().st_mtime_ns != written:
        raise FolderError(f"A server changed {path} while it was being read. Try again.")


def is_in_use(folder: Path) -> bool:
    """Tell whether a server holds the folder's lock, which dies with its process."""
    uri = f"{file_uri(folder / LOCK)}?mode=ro"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=0)) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error_code(error) == sqlite3.SQLITE_BUSY
    return False
