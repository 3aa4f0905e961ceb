"""This module rebuilds a damaged database from all that can still be read."""

import itertools
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, BinaryIO

from vabanque_protocol.text import listing

from . import schema
from .errors import is_damage
from .migration import kept_copy

log = logging.getLogger(__name__)

# More row ids than hang below any page but a table's root.
_MOST_SKIPPED = 100_000
_CONTENTS = {
    "ended": "ended games",
    "rooms": "unfinished games",
    "moves": "unfinished games",
    "tournaments": "tournaments",
    "players": "tokens",
    "members": "members",
    "member_tokens": "tokens",
    "sanctions": "bans",
    "server": "the server's keys",
}


def repair(database: sqlite3.Connection, file: BinaryIO, path: Path) -> None:
    """Keep a copy of the damaged file, and replace its content in one transaction.

    Raises `OSError`, `ValueError` or `sqlite3.Error`, and the database is then as it was.
    """
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    database.execute("PRAGMA writable_schema = ON")  # lets a file that was cut short be read
    (version,) = database.execute("PRAGMA user_version").fetchone()
    (application,) = database.execute("PRAGMA application_id").fetchone()
    if application != schema.APPLICATION_ID or not 0 < version <= len(schema.MIGRATIONS):
        raise ValueError("it is not a database that this release reads")
    with closing(sqlite3.connect("", isolation_level=None)) as sound:
        sound.executescript("".join(schema.MIGRATIONS[:version]))
        sound.execute(f"PRAGMA user_version = {version}")
        tables = sound.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'table'")
        sound.execute("BEGIN")
        lost = [name for name, sql in tables.fetchall() if not _copy(database, sound, name, sql)]
        sound.execute("DELETE FROM moves WHERE code NOT IN (SELECT code FROM rooms)")
        sound.execute("COMMIT")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with kept_copy(kept) as draft, draft.open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
        sound.backup(database)
    database.execute("PRAGMA writable_schema = RESET")
    contents = listing(
        dict.fromkeys(_CONTENTS.get(table, "results and ratings") for table in lost), "and"
    )
    log.warning(
        "The database was damaged, and has been rebuilt from all that could be read. %s "
        "The damaged file is kept as %s. Check the disk.",
        f"Some {contents} were lost: restore a backup to have them back."
        if lost
        else "Nothing was lost.",
        kept,
    )


def _copy(source: sqlite3.Connection, target: sqlite3.Connection, table: str, sql: str) -> bool:
    """Copy a table's readable rows. Return true if none was lost."""
    columns = [row[1] for row in target.execute(f"PRAGMA table_info({table})")]
    has_row_ids = "WITHOUT ROWID" not in sql
    names = ", ".join(["rowid", *columns] if has_row_ids else columns)
    insert = f"INSERT OR IGNORE INTO {table} ({names}) VALUES (?{', ?' * names.count(',')})"
    select = f"SELECT {names} FROM {table} NOT INDEXED"
    try:
        target.executemany(insert, source.execute(select))
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    else:
        return True
    if has_row_ids:
        target.executemany(insert, _around_damage(source, select))
    else:
        with suppress(sqlite3.DatabaseError):
            target.executemany(insert, source.execute(f"{select} ORDER BY 1 DESC"))
    return False


def _around_damage(source: sqlite3.Connection, select: str) -> Iterator[Any]:
    """Yield the rows one by one, skipping the ids whose pages cannot be read."""
    last = skipped = 0
    while skipped < _MOST_SKIPPED:
        try:
            query = f"{select} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
            row = source.execute(query, (last + 1 + skipped,)).fetchone()
        except sqlite3.DatabaseError:
            skipped += 1
            continue
        if row is None or row[0] <= last:
            return
        last, skipped = row[0], 0
        yield row
