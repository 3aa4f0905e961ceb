"""This module migrates a database to this release's version."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from vabanque_system import open_files

from . import schema

# A copy is synced this often, since one large flush would hold up a running server's own.
_PAGES_AT_ONCE = 1024


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """Keep a copy of an older file, and then run its missing migrations in one transaction.

    Raises `OSError` or `sqlite3.Error`, and the database is then as it was.
    """
    (version,) = database.execute("PRAGMA user_version").fetchone()
    latest = len(schema.MIGRATIONS)
    if version == latest:
        return
    if version:
        with kept_copy(path.with_name(f"{path.name}.version-{version}")) as draft:
            copy_database(database, draft)
    steps = "\n".join(schema.MIGRATIONS[version:])
    try:
        database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {latest}; COMMIT;")
    finally:
        database.rollback()


@contextmanager
def kept_copy(target: Path) -> Iterator[Path]:
    """Yield a private draft, and then rename it durably. The next try removes a killed one's."""
    draft = target.with_name(f"{target.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        yield draft
        open_files.sync(draft)
        open_files.replace(draft, target)
        open_files.sync_folder(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def copy_database(database: sqlite3.Connection, target: Path) -> None:
    """Copy one snapshot of a database into an empty file."""
    uri = f"{file_uri(target)}?mode=rw"  # never a new file, which others could read
    with target.open("r+b") as file, closing(sqlite3.connect(uri, uri=True)) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON")
        # Without a transaction, each write of a running server would restart the copy.
        database.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        try:
            database.backup(copy, pages=_PAGES_AT_ONCE, progress=lambda *_: os.fsync(file.fileno()))
        finally:
            database.rollback()


def file_uri(path: Path) -> str:
    # SQLite takes a network share's name only as part of the path.
    return re.sub(r"^file://(?!/)", "file:////", path.resolve().as_uri())
