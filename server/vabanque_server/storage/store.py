"""The SQLite store. Writes gather in memory until `commit`, so a failed commit can be retried."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games.match import Played
from vabanque_protocol.validation import integer, mapping
from vabanque_protocol.wire.framing import pack

from . import database
from .schema import SavedRoom

# Finding an ended game's rows in `moves` takes a scan, so one scan serves this many games.
_SWEEP_EVERY = 100
_PAGE_BYTES = 4096
_SWEEP = "DELETE FROM moves WHERE code NOT IN (SELECT code FROM rooms)"
_SAVE_ROOM = "INSERT INTO rooms VALUES (?, ?) ON CONFLICT (code) DO UPDATE SET room = excluded.room"


class StoreError(Exception):
    """A row cannot be read, or a commit failed. Then nothing was written or lost: try again."""


class StoredGame(NamedTuple):
    """All that it takes to replay a room."""

    room: SavedRoom
    moves: list[Played]


class Store:
    """Owns the data folder's lock, the database, and the writes that wait for a commit."""

    def __init__(self, path: Path, fsync: bool = False) -> None:
        """Raises `FolderError`."""
        self._lock = database.claim(path)
        try:
            self._database = database.open_database(path, fsync)
        except database.FolderError:
            self._lock.close()
            raise
        self._writes: list[tuple[str, tuple[Any, ...]]] = []
        self._folder = path
        self._fit_log()
        self._unswept = _SWEEP_EVERY - 1  # the first end also clears what an earlier run left

    def close(self) -> None:
        self._database.close()
        self._lock.close()

    def add_player(self, identity: str, now: float) -> None:
        self._writes.append(("INSERT INTO players VALUES (?, ?)", (identity, int(now))))

    def save_room(self, code: str, room: SavedRoom) -> None:
        self._writes.append((_SAVE_ROOM, (code, room.dumps())))

    def add_move(self, code: str, played: Played) -> None:
        self._writes.append(("INSERT INTO moves VALUES (?, ?)", (code, pack(played))))

    def end_room(self, code: str, room: SavedRoom, moves: list[Played]) -> None:
        self._writes += [
            ("INSERT INTO ended VALUES (?, ?, ?)", (code, room.dumps(), pack(moves))),
            ("DELETE FROM rooms WHERE code = ?", (code,)),
        ]
        self._unswept += 1
        if self._unswept >= _SWEEP_EVERY:
            self._writes.append((_SWEEP, ()))
            self._unswept = 0

    def commit(self) -> None:
        """Raises `StoreError`."""
        if not self._writes:
            return
        execute = self._database.execute
        try:
            execute("BEGIN IMMEDIATE")
            for statement, values in self._writes:
                execute(statement, values)
            execute("COMMIT")
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                self._database.rollback()
                execute("PRAGMA wal_checkpoint(TRUNCATE)")  # may free the room that is lacking
            self._fit_log()
            raise StoreError(str(error)) from None
        self._writes.clear()

    def has_player(self, identity: str) -> bool:
        return bool(self._rows("SELECT 1 FROM players WHERE id = ?", identity))

    def has_room(self, code: str) -> bool:
        query = "SELECT 1 FROM rooms WHERE code = ? UNION ALL SELECT 1 FROM ended WHERE code = ?"
        return bool(self._rows(query, code, code))

    def unfinished_rooms(self) -> Iterator[tuple[str, Callable[[], StoredGame]]]:
        """Oldest first: each code with a function that reads the room, so that one fails alone."""
        moves: defaultdict[str, list[bytes]] = defaultdict(list)
        query = "SELECT code, move FROM moves WHERE code IN (SELECT code FROM rooms) ORDER BY rowid"
        for code, move in self._rows(query):
            moves[code].append(move)
        for code, room in self._rows("SELECT code, room FROM rooms ORDER BY rowid"):
            yield str(code), partial(_stored_game, room, map(msgpack.unpackb, moves.pop(code, [])))

    def ended_room(self, code: str) -> StoredGame | None:
        for room, moves in self._rows("SELECT room, moves FROM ended WHERE code = ?", code):
            with _reading():
                return _stored_game(room, msgpack.unpackb(moves))
        return None

    def last_ended(self, count: int) -> Iterator[tuple[str, SavedRoom]]:
        """Of those in which a move was made, and that can be read."""
        query = "SELECT code, room FROM ended WHERE length(moves) > 1 ORDER BY rowid DESC LIMIT ?"
        for code, text in self._rows(query, count):
            with suppress(StoreError), _reading():
                yield code, SavedRoom.loads(text)

    def _fit_log(self) -> None:
        """A write-ahead log that took a small disk's last room could never be folded back."""
        with suppress(OSError, sqlite3.Error):
            pages = shutil.disk_usage(self._folder).free // _PAGE_BYTES // 4
            self._database.execute(f"PRAGMA wal_autocheckpoint = {max(16, min(pages, 1000))}")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with _reading():
            return self._database.execute(query, values).fetchall()


def _stored_game(room: str, moves: Iterable[Any]) -> StoredGame:
    with _reading():
        played = [
            Played(integer("seat", seat), mapping("move", move), late) for seat, move, late in moves
        ]
        return StoredGame(SavedRoom.loads(room), played)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, Refusal, ValueError, TypeError, RecursionError) as error:
        raise StoreError(str(error)) from None
