"""This module locks the data folder and opens its database. A failure changes neither."""

import logging
import os
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from . import schema
from .errors import (
    FolderError,
    FolderInUse,
    beyond_repair,
    damaged,
    error_code,
    is_damage,
    is_disk_full,
    unwritable,
)
from .migration import file_uri, migrate
from .repair import repair

log = logging.getLogger(__name__)

DATABASE = schema.DATABASE
LOCK = "vabanque.lock"
MEMORY = ":memory:"

# Checking reads every page, and start-up must not grow with the games played.
_CHECKED_BYTES = 16 * 1024 * 1024


def database_file(folder: Path) -> Path:
    """Return where the database really is. SQLite keeps its logs there, and not beside a link."""
    return Path(os.path.realpath(folder / DATABASE))


def side_file(path: Path, kind: str) -> Path:
    """Return the path of a database's `wal`, `shm` or `journal`."""
    return Path(f"{os.path.realpath(path)}-{kind}")


def open_file(folder: Path) -> BinaryIO:
    """Open the database as a plain file. Raises `FolderError`.

    Keep it open for as long as the database: on POSIX, closing it drops SQLite's locks.
    """
    try:
        return (folder / DATABASE).open("r+b", buffering=0)
    except OSError as error:
        raise unwritable(folder, error) from None


def claim(folder: Path) -> sqlite3.Connection:
    """Lock the folder until the result is closed, or the process dies."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / LOCK).touch(mode=0o600)
        # SQLite's lock is the one file lock that works alike on every system.
        lock = sqlite3.connect(folder / LOCK, timeout=0.5, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise unwritable(folder, error) from None
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error_code(error) != sqlite3.SQLITE_BUSY:
            raise unwritable(folder, error) from None
        raise FolderInUse(
            f"Another server is using the data folder {folder}. "
            "Stop it, or give this one another folder with --data."
        ) from None
    return lock


def open_database(folder: Path, fsync: bool) -> sqlite3.Connection:
    path = folder / DATABASE
    try:
        _inspect(path)
        path.touch(mode=0o600)
        _keep_private(folder)
        database = sqlite3.connect(path, timeout=0.05, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise unwritable(folder, error) from None
    try:
        # Or macOS's flushes, a checkpoint's too, stop at the disk's cache and keep no order.
        database.execute("PRAGMA fullfsync = ON")
        _check_alone(database, folder)
        migrate(database, path)
        database.execute("PRAGMA journal_mode = WAL")
        _check_alone(database, folder, record=True)
        database.execute(f"PRAGMA synchronous = {'FULL' if fsync else 'NORMAL'}")
        database.execute("PRAGMA secure_delete = OFF")
    except (OSError, sqlite3.Error, FolderInUse) as error:
        database.close()
        if isinstance(error, FolderInUse):
            raise
        if is_damage(error):
            raise damaged(path, str(error)) from None
        raise unwritable(folder, error) from None
    database.text_factory = lenient_text
    return database


def _check_alone(database: sqlite3.Connection, folder: Path, record: bool = False) -> None:
    """Raise `FolderInUse` if a server with another lock file may have the database open.

    That happens when the lock file was deleted, or when two folders link to one database. A running
    server always holds SQLite's shared lock on the database, so an exclusive one fails. It fails
    during a backup too, so each server records its lock file: if that is the one which we hold now,
    the last server has gone.
    """
    status = (folder / LOCK).stat()
    ours, last = f"{status.st_dev}:{status.st_ino}", None
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'server'").fetchall():
        query = "SELECT max(value) FROM server WHERE name = 'lock'"
        ((last,),) = database.execute(query).fetchall()
    if last == ours:
        return
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    try:
        database.execute("BEGIN IMMEDIATE")
        if record:
            database.execute("INSERT OR REPLACE INTO server VALUES ('lock', ?)", (ours,))
        database.execute("COMMIT" if record else "ROLLBACK")
    except sqlite3.Error as error:
        if error_code(error) != sqlite3.SQLITE_BUSY:
            raise
        raise FolderInUse(
            f"Another server, or another program, is using the database {database_file(folder)}. "
            "Stop it, or give this one another folder with --data."
        ) from None
    finally:
        database.execute("PRAGMA locking_mode = NORMAL")
    database.execute("PRAGMA user_version").fetchall()  # a read gives the exclusive lock up


def lenient_text(data: bytes) -> str:
    """Decode text leniently, so that one corrupt row does not fail a whole query."""
    return data.decode(errors="replace")


def in_memory() -> sqlite3.Connection:
    database = sqlite3.connect(MEMORY, isolation_level=None)
    database.execute("PRAGMA temp_store = MEMORY")
    migrate(database, Path(MEMORY))
    return database


def repair_folder(folder: Path) -> None:
    """Rebuild a damaged database in a folder that is not in use. Raises `FolderError`."""
    path = folder / DATABASE
    with closing(claim(folder)):
        if not _size(path):
            return
        try:
            database = sqlite3.connect(path, isolation_level=None)
        except sqlite3.Error as error:
            raise unwritable(folder, error) from None
        with open_file(folder) as file, closing(database):
            with suppress(sqlite3.Error, UnicodeDecodeError):  # it may be too damaged to tell
                _check_alone(database, folder)
            if _is_sound(database, path):
                log.info("The database has no damage, so nothing was repaired.")
            else:
                repair_database(database, file, folder)


def _is_sound(database: sqlite3.Connection, path: Path) -> bool:
    """Check the whole database. Unlike the check at a start, this compares the indexes too."""
    with suppress(FolderError, sqlite3.Error, UnicodeDecodeError):
        _judge(database, path)
        return bool(database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    return False


def repair_database(database: sqlite3.Connection, file: BinaryIO, folder: Path) -> None:
    """Rebuild an open database, or raise `FolderError`."""
    try:
        repair(database, file, folder / DATABASE)
    except (OSError, ValueError, sqlite3.Error) as error:
        cause = "the disk is full" if is_disk_full(folder, error) else error
        raise beyond_repair(folder / DATABASE, str(cause)) from None


def _inspect(path: Path) -> None:
    """Raise `FolderError` for an unusable file. It opens read-only: closing a writer writes."""
    has_log = _size(side_file(path, "wal")) > 0
    if not _size(path):
        if has_log:
            raise damaged(path, "it is empty or missing, yet has a write-ahead log")
        if path.exists():
            log.warning(
                "The database %s is empty, so a new one is made. If it held games, stop the "
                "server and restore a backup.",
                path,
            )
        return
    if _size(side_file(path, "journal")):
        mode = "mode=rw"  # killed in mid-transaction: SQLite must roll that back
    else:
        mode = "mode=ro" if has_log else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file_uri(path)}?{mode}", uri=True)) as database:
            _judge(database, path)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        code = error_code(error)
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL):
            raise
        raise damaged(path, str(error)) from None


def check_version(database: sqlite3.Connection, path: Path) -> int:
    """Return the database's version, or raise `FolderError` if it is too new."""
    latest = len(schema.MIGRATIONS)
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > latest:
        raise FolderError(
            f"The database {path} is from a newer release (schema version {version}; this one "
            f"reads {latest}). Upgrade vabanque, or choose another folder with --data."
        )
    return int(version)


def check_application(database: sqlite3.Connection, path: Path) -> None:
    """Raise `FolderError` for another program's database."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    (application,) = database.execute("PRAGMA application_id").fetchone()
    if application != schema.APPLICATION_ID or version < 1:
        raise damaged(path, "it is not a Vabanque database")


def check_pages(database: sqlite3.Connection, path: Path) -> None:
    """Read the whole file, and raise `FolderError` if it is damaged."""
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise damaged(path, "it fails SQLite's integrity check")


def _judge(database: sqlite3.Connection, path: Path) -> None:
    check_version(database, path)
    if not _size(path):  # that read rolled back a first start that was killed
        return
    check_application(database, path)
    for table in ("players", "rooms", "moves", "ended"):
        database.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall()
    for table in ("rooms", "moves"):
        database.execute(f"SELECT sum(length(code)) FROM {table} NOT INDEXED").fetchall()
    if _size(path) < _CHECKED_BYTES:
        check_pages(database, path)


def _keep_private(folder: Path) -> None:
    """Close the folder to other users, unless it also holds files that are not ours.

    Windows has no such modes. There, `claim`'s `mkdir` closes a new folder and all within it.
    """
    if sys.platform == "win32":
        return
    files = list(folder.iterdir())
    ours = [file for file in files if file.name.startswith("vabanque.")]
    logs = [side_file(folder / DATABASE, kind) for kind in ("wal", "shm", "journal")]
    for path in [*ours, *logs, *([folder] if files == ours else [])]:
        if path.exists() and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
