"""This module stores rooms and moves. Writes are buffered, so a failed commit can be retried."""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import attrs
import msgpack

from vabanque_protocol.games.match import Played
from vabanque_protocol.validation import integer, mapping
from vabanque_protocol.wire.framing import pack

from . import database
from .errors import (
    FolderError,
    StoreError,
    beyond_repair,
    damaged,
    error_code,
    free_bytes,
    is_damage,
    is_disk_full,
    reading,
    unwritable,
)
from .schema import SavedRoom
from .scrub import scrub

Write = tuple[str, tuple[Any, ...]]  # a statement and its values

_PAGE_BYTES = 4096
_DISK_FULL = "the disk is full. Free some space."
# Finding ended games' rows in `moves` takes a scan. It is made this many rows at a time, so that it
# never stalls play, and it reads a few rows for each one that is to go.
_SWEPT_AT_ONCE = 4000
_SWEPT_PER_MOVE = 3
_SWEEP = "DELETE FROM moves WHERE rowid > ? AND rowid <= ? AND code NOT IN (SELECT code FROM rooms)"
_SWEEP_END = "SELECT max(rowid) FROM (SELECT rowid FROM moves WHERE rowid > ? LIMIT ?)"
_SET_VALUE = "INSERT OR REPLACE INTO server VALUES (?, ?)"
_SAVE_ROOM = "INSERT INTO rooms VALUES (?, ?) ON CONFLICT (code) DO UPDATE SET room = excluded.room"


class StoredGame(NamedTuple):
    """A stored game is a room and its moves, which is all that a replay needs."""

    room: SavedRoom
    moves: list[Played]


class Store:
    """The store holds the folder's lock and the database, and buffers writes until `commit`."""

    def __init__(self, path: Path | None, fsync: bool = False) -> None:
        """Open the database, in memory if there is no folder. Raises `FolderError`."""
        with ExitStack() as opened:
            if path:
                opened.enter_context(closing(database.claim(path)))
            self._database = database.open_database(path, fsync) if path else database.in_memory()
            files = opened.enter_context(ExitStack())  # which close after the database
            opened.enter_context(closing(self._database))
            self._file = files.enter_context(database.open_file(path)) if path else None
            self._opened = opened.pop_all()
        self._writes: list[Write] = []
        self._in_memory = path is None
        self._folder = path or Path(database.MEMORY)
        self._fit_log()
        self._moves: list[tuple[str, bytes]] = []
        self._unswept = _SWEPT_AT_ONCE - 1  # the first end also clears what an earlier run left
        self._swept_to = 0
        self._is_damaged = False
        try:
            self._values = dict(self.rows("SELECT name, value FROM server"))
        except StoreError as error:
            self.close()
            raise damaged(self._folder / database.DATABASE, str(error)) from None
        self.games_kept = 0
        with suppress(StoreError):  # it is repaired at the first commit
            self._count_games()

    def close(self) -> None:
        self._opened.close()

    def value(self, name: str) -> Any:
        """Return one of the server's own values, such as a key, or None if it was never set."""
        return self._values.get(name)

    def set_value(self, name: str, value: bytes | str | float) -> None:
        if value != self._values.get(name):
            self._values[name] = value
            self.write(_SET_VALUE, name, value)

    def set_value_now(self, name: str, value: str) -> None:
        """Set a value and commit, at the start, when nothing can wait. Raises `FolderError`."""
        self.set_value(name, value)
        try:
            self.commit()
        except StoreError as error:
            raise FolderError(f"Cannot write to {self._folder}: {error}") from None

    @contextmanager
    def temporary_file(self, name: str, text: str) -> Iterator[Path]:
        """Yield a private file, in the data folder if there is one. Raises `FolderError`."""
        try:
            with TemporaryDirectory() if self._in_memory else nullcontext(self._folder) as folder:
                path = Path(folder, name)
                try:
                    path.touch(mode=0o600)
                    path.write_text(text, encoding="utf-8")
                    yield path
                finally:
                    with suppress(OSError):  # on Windows, a virus scanner may have it open
                        path.unlink()
        except OSError as error:
            raise unwritable(self._folder, error) from None

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            self._is_damaged |= is_damage(error)
            raise StoreError(str(error)) from None

    def write(self, statement: str, *values: object) -> None:
        self._writes.append((statement, values))

    def write_now(self, writes: list[Write]) -> None:
        """Commit writes that are dropped if they fail, so that they never hold up play.

        Raises `StoreError` or `FolderError`.
        """
        self.commit()
        self._writes += writes
        try:
            self.commit()
        except StoreError:
            self._writes.clear()
            raise

    def check_writable(self, needed_bytes: int) -> None:
        """Raise `StoreError` unless the disk has that much room, and a trial write succeeds."""
        with suppress(OSError):
            if self._file and free_bytes(self._folder) < needed_bytes:
                raise StoreError(_DISK_FULL)
        self._fit_log()
        self.write_now([(_SET_VALUE, ("trial", secrets.token_hex(4)))])

    def scrub(self, first_page: int, count: int) -> bool:
        """Empty the write-ahead log, and zero the unused bytes of some pages.

        Return whether more pages follow. Raises `StoreError`.
        """
        self.commit()
        if self._file is None:
            return False
        execute = self._database.execute
        try:
            (is_blocked, _, _) = execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            execute("BEGIN IMMEDIATE")
            try:
                log = database.side_file(self._folder / database.DATABASE, "wal")
                if is_blocked or log.stat().st_size:
                    raise StoreError("a backup or another program is reading the database.")
                return scrub(self._file, first_page, count)
            finally:
                self._database.rollback()
                execute("PRAGMA shrink_memory")  # or cached pages would bring the bytes back
        except (OSError, sqlite3.Error) as error:
            raise StoreError(self._explain(error)) from None

    def save_room(self, code: str, room: SavedRoom) -> None:
        self.write(_SAVE_ROOM, code, room.dumps())

    def add_move(self, code: str, played: Played) -> None:
        self._moves.append((code, pack(played)))

    def end_room(self, code: str, room: SavedRoom, moves: list[Played]) -> None:
        text = attrs.evolve(room, address=None).dumps()
        self.write("INSERT INTO ended VALUES (?, ?, ?)", code, text, pack(moves))
        self.delete_room(code)
        self.games_kept += 1
        self._unswept += _SWEPT_PER_MOVE * len(moves)

    def update_ended(self, code: str, room: SavedRoom) -> None:
        self.write("UPDATE ended SET room = ? WHERE code = ?", room.dumps(), code)

    def delete_room(self, code: str) -> None:
        self.write("DELETE FROM rooms WHERE code = ?", code)

    def commit(self) -> None:
        """Write all that is buffered, repairing any damage.

        Raises `StoreError` or `FolderError`.
        """
        if not self._is_damaged and (self._writes or self._moves):
            self._write()
        if self._is_damaged and self._file:
            database.repair_database(self._database, self._file, self._folder)
            self._is_damaged = False
            self._writes += [(_SET_VALUE, item) for item in self._values.items()]
            self._write()
            if self._is_damaged:
                raise beyond_repair(
                    self._folder / database.DATABASE, "it was damaged again at once"
                )
            self._count_games()

    def has_player(self, identity: str) -> bool:
        return bool(self.rows("SELECT 1 FROM players WHERE id = ?", identity))

    def has_code(self, code: str) -> bool:
        queries = (
            f"SELECT 1 FROM {table} WHERE code = ?" for table in ("rooms", "ended", "tournaments")
        )
        return bool(self.rows(" UNION ALL ".join(queries), code, code, code))

    def unfinished_rooms(self) -> Iterator[tuple[str, Callable[[], StoredGame]]]:
        """Yield each code, oldest first, with a loader, so that one room fails alone."""
        moves: defaultdict[str, list[bytes]] = defaultdict(list)
        query = "SELECT code, move FROM moves WHERE code IN (SELECT code FROM rooms) ORDER BY rowid"
        for code, move in self.rows(query):
            moves[code].append(move)
        for code, room in self.rows("SELECT code, room FROM rooms ORDER BY rowid"):
            yield str(code), partial(stored_game, room, map(msgpack.unpackb, moves.pop(code, [])))

    def ended_room(self, code: str) -> SavedRoom | None:
        for (room,) in self.rows("SELECT room FROM ended WHERE code = ?", code):
            with reading():
                return SavedRoom.loads(room)
        return None

    def ended_game(self, code: str) -> StoredGame:
        with reading():
            ((room, moves),) = self.rows("SELECT room, moves FROM ended WHERE code = ?", code)
            return stored_game(room, msgpack.unpackb(moves))

    def last_ended(self, count: int) -> Iterator[tuple[str, SavedRoom]]:
        """Yield the latest readable rooms in which a move was made."""
        query = "SELECT code, room FROM ended WHERE (length(moves) > 1) = 1 ORDER BY rowid DESC"
        for code, text in self.rows(f"{query} LIMIT ?", count):
            with suppress(StoreError), reading():
                yield code, SavedRoom.loads(text)

    def _write(self) -> None:
        execute = self._database.execute
        try:
            execute("BEGIN IMMEDIATE")
            self._database.executemany("INSERT INTO moves VALUES (?, ?)", self._moves)
            for statement, values in self._writes:
                execute(statement, values)
            if self._unswept >= _SWEPT_AT_ONCE:
                self._sweep_moves()
            execute("COMMIT")
        except sqlite3.Error as error:
            with suppress(sqlite3.Error):
                self._database.rollback()
                execute("PRAGMA wal_checkpoint(TRUNCATE)")  # may free the room that is lacking
            if is_damage(error):
                self._is_damaged = True
                return
            self._fit_log()
            raise StoreError(self._explain(error)) from None
        self._writes.clear()
        self._moves.clear()

    def _sweep_moves(self) -> None:
        (end,) = self._database.execute(_SWEEP_END, (self._swept_to, _SWEPT_AT_ONCE)).fetchone()
        if end:
            self._database.execute(_SWEEP, (self._swept_to, end))
            self._unswept -= _SWEPT_AT_ONCE
        # Past the last row, it begins again.
        later = self._database.execute("SELECT 1 FROM moves WHERE rowid > ? LIMIT 1", (end,))
        self._swept_to = end if later.fetchone() else 0

    def _explain(self, error: Exception) -> str:
        if is_disk_full(self._folder, error):
            return _DISK_FULL
        if error_code(error) == sqlite3.SQLITE_BUSY:
            return "another program has locked the database. Close that program."
        return f"{error}. Is the disk full?"

    def _count_games(self) -> None:
        """Count the games by the last row's id, since `count` would read every row."""
        self.games_kept = self.rows("SELECT max(rowid) FROM ended")[0][0] or 0

    def _fit_log(self) -> None:
        """Limit the write-ahead log, which could never be checkpointed if it filled the disk."""
        with suppress(OSError, sqlite3.Error):
            pages = free_bytes(self._folder) // _PAGE_BYTES // 4
            self._database.execute(f"PRAGMA wal_autocheckpoint = {max(16, min(pages, 1000))}")


def stored_game(room: str, moves: Iterable[Any]) -> StoredGame:
    with reading():
        played = [
            Played(integer("seat", seat), mapping("move", move), *marks)
            for seat, move, *marks in moves
        ]
        return StoredGame(SavedRoom.loads(room), played)
