"""This module migrates a database to this release's version."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from vabanque_system import open_files

from . import schema


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """Keep a copy of an older file, and then run its missing migrations in one transaction.

    Raises `OSError` or `sqlite3.Error`, and the database is then as it was.
    """
    (version,) = database.execute("PRAGMA user_version").fetchone()
    latest = len(schema.MIGRATIONS)
    if version == latest:
        return
    if version:
        copy_database(database, path.with_name(f"{path.name}.version-{version}"))
    steps = "\n".join(schema.MIGRATIONS[version:])
    try:
        database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {latest}; COMMIT;")
    finally:
        database.rollback()


def copy_database(database: sqlite3.Connection, target: Path) -> None:
    """Copy a database atomically to a private file, and sync that to the disk."""
    draft = target.with_name(f"{target.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as copy:
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA fullfsync = ON")
            database.backup(copy)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        open_files.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
