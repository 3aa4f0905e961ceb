"""A league's SQLite database is the source of every other file in its folder."""

import itertools
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ..course.roster import RosterRow
from ..play.job import from_json, to_json
from ..results import GameResult, SeatResult
from ..work import Work

FILE = "league.sqlite3"
VERSION = 2
_APPLICATION = 0x56424C47  # "VBLG"
_VERSION_1 = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, version INTEGER NOT NULL, logs TEXT NOT NULL,
    manifest TEXT NOT NULL, problem TEXT NOT NULL
);
CREATE TABLE games (number INTEGER PRIMARY KEY, ended REAL NOT NULL);
CREATE TABLE seats (
    game INTEGER, seat INTEGER, entrant INTEGER, score INTEGER, win REAL, forfeited INTEGER,
    fault TEXT, error_output TEXT, timeouts INTEGER, moves INTEGER, seconds REAL, peak_mb REAL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE TABLE details (game INTEGER PRIMARY KEY, zipped_json BLOB NOT NULL);
CREATE TABLE unwritten (game INTEGER PRIMARY KEY);
PRAGMA application_id = {_APPLICATION};
"""
_VERSION_2 = """
CREATE TABLE works (entrant TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE roster (position INTEGER PRIMARY KEY, json TEXT NOT NULL);
"""
_MIGRATIONS = (_VERSION_1, _VERSION_2)


class LeagueError(Exception):
    """A league cannot be used as asked. The message is written for the organiser."""


class Version(NamedTuple):
    """This class identifies one version of one entrant. Results belong to a version."""

    id: int
    name: str
    number: int
    logs: str  # its folder under logs/, which all versions of a name share
    manifest: str = ""
    problem: str = ""  # why it could not load when it was last entered


class Details(NamedTuple):
    """The details are the large parts of a stored game: its record and its logs."""

    record: dict[str, Any]
    logs: list[str]  # by seat


class LeagueStore:
    """A store is a league's database, locked until `close`. Any method may raise `LeagueError`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with self._errors():
            self._db = sqlite3.connect(folder / FILE, timeout=0.5)
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        self._db.close()

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._rows("SELECT * FROM settings")}

    def save_settings(self, settings: dict[str, Any]) -> None:
        rows = [(name, json.dumps(value)) for name, value in settings.items()]
        with self._errors(), self._db:
            self._db.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def versions(self) -> list[Version]:
        """Return all versions, oldest first. Their ids count from 0."""
        return [Version(*row) for row in self._rows("SELECT * FROM entrants ORDER BY id")]

    def save_versions(self, versions: list[Version], renamed: list[int]) -> None:
        """Save the versions, and mark the records of the `renamed` ones as out of date."""
        with self._errors(), self._db:
            self._db.executemany("REPLACE INTO entrants VALUES (?, ?, ?, ?, ?, ?)", versions)
            self._db.executemany(
                "REPLACE INTO unwritten SELECT game FROM seats WHERE entrant = ?", zip(renamed)
            )

    def works(self) -> dict[str, Work]:
        """Return the newest work that was entered under each label."""
        return {label: from_json(Work, text) for label, text in self._rows("SELECT * FROM works")}

    def save_works(self, works: Mapping[str, Work]) -> None:
        rows = [(label, to_json(work)) for label, work in works.items()]
        with self._errors(), self._db:
            self._db.executemany("REPLACE INTO works VALUES (?, ?)", rows)

    def roster(self) -> list[RosterRow]:
        rows = self._rows("SELECT json FROM roster ORDER BY position")
        return [from_json(RosterRow, text) for (text,) in rows]

    def save_roster(self, roster: Sequence[RosterRow]) -> None:
        with self._errors(), self._db:
            self._db.execute("DELETE FROM roster")
            rows = enumerate(map(to_json, roster))
            self._db.executemany("INSERT INTO roster VALUES (?, ?)", rows)

    def add_game(self, number: int, game: GameResult, details: Details) -> None:
        """Store a game in one transaction, which is on the disk when this returns."""
        seats = [(number, seat, *result) for seat, result in enumerate(game)]
        zipped = zlib.compress(json.dumps(details._asdict()).encode())
        with self._errors(), self._db:
            self._db.execute("INSERT INTO games VALUES (?, ?)", (number, time.time()))
            self._db.executemany(f"INSERT INTO seats VALUES (?{', ?' * 11})", seats)
            self._db.execute("INSERT INTO details VALUES (?, ?)", (number, zipped))
            self._db.execute("INSERT INTO unwritten VALUES (?)", (number,))

    def games(self) -> Iterator[GameResult]:
        """Yield the games in the order of their numbers, which count from 1."""
        rows = self._rows("SELECT * FROM seats ORDER BY game, seat")
        for _, seats in itertools.groupby(rows, key=lambda row: row[0]):
            yield [SeatResult(*row[2:]) for row in seats]

    def game(self, number: int) -> GameResult:
        rows = self._rows("SELECT * FROM seats WHERE game = ? ORDER BY seat", number)
        return [SeatResult(*row[2:]) for row in rows]

    def details(self, number: int) -> Details:
        ((zipped,),) = self._rows("SELECT zipped_json FROM details WHERE game = ?", number)
        with self._errors():
            return Details(**json.loads(zlib.decompress(zipped)))

    def played(self) -> set[int]:
        """Return the ids of the versions that have a result."""
        return {id for (id,) in self._rows("SELECT DISTINCT entrant FROM seats")}

    def last_ended(self) -> float:
        rows = self._rows("SELECT ended FROM games ORDER BY number DESC LIMIT 1")
        return max((float(ended) for (ended,) in rows), default=0.0)

    def unwritten(self) -> list[int]:
        """Return the numbers of the games whose record and logs may be missing or out of date."""
        return [number for (number,) in self._rows("SELECT game FROM unwritten")]

    def mark_written(self, numbers: list[int]) -> None:
        with self._errors(), self._db:
            self._db.executemany("DELETE FROM unwritten WHERE game = ?", zip(numbers))

    def _prepare(self) -> None:
        # SQLite's own lock keeps a second arena out. It is released even after a kill.
        self._db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        ((application, version, tables),) = self._rows(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if tables and application != _APPLICATION:
            raise LeagueError(f"{self._folder / FILE} is not a league's database.")
        if version > VERSION:
            raise LeagueError(
                f"A newer release wrote the league in {self._folder}. "
                f"This one reads version {VERSION}."
            )
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        self._db.execute("PRAGMA fullfsync = ON")  # or macOS stops at the disk's cache
        if steps := "".join(_MIGRATIONS[version if tables else 0 :]):
            self._db.executescript(f"BEGIN; {steps} PRAGMA user_version = {VERSION}; COMMIT")

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with self._errors():
            yield from self._db.execute(query, values)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise LeagueError(
                    f"Another arena is using the league in {self._folder}. "
                    "Wait for it to end, or stop it."
                ) from None
            raise LeagueError(f"Cannot use {self._folder / FILE}: {error}.") from None
