"""This module defines the store's errors, and their messages for the host."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vabanque_protocol.errors import Refusal

from .schema import DATABASE

# SQLite reports some writes to a full disk as I/O errors.
_NEARLY_FULL = 1024 * 1024


class StoreError(Exception):
    """A read or a commit failed. Nothing was written or lost, so it can be tried again."""


class FolderError(Exception):
    """The data folder cannot be used. The message is a sentence for the host."""


class FolderInUse(FolderError):
    """Another server has locked the data folder."""


@contextmanager
def reading() -> Iterator[None]:
    """Turn the errors of parsing a corrupt row into `StoreError`."""
    try:
        yield
    except (Refusal, ValueError, TypeError, RecursionError) as error:
        raise StoreError(str(error)) from None


def error_code(error: Exception) -> int:
    """Return SQLite's primary result code, or 0 for an error from elsewhere."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    """Tell whether an error means corruption. Our writes break a constraint only then."""
    code = error_code(error)
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)


def is_disk_full(folder: Path, error: Exception) -> bool:
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return True
    code = error_code(error)
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        with suppress(OSError):
            return free_bytes(folder) < _NEARLY_FULL
    return code == sqlite3.SQLITE_FULL


def free_bytes(folder: Path) -> int:
    """Return the room on the database's disk, which a link can make another than the folder's."""
    return shutil.disk_usage(Path(os.path.realpath(folder / DATABASE)).parent).free


def damaged(path: Path, cause: str) -> FolderError:
    return FolderError(
        f"The database {path} is damaged ({cause}) and was left untouched. "
        "Restore a backup, or start with --repair to keep all that can still be read."
    )


def unwritable(folder: Path, error: Exception) -> FolderError:
    if is_disk_full(folder, error):
        return FolderError(
            f"The disk that holds the data folder {folder} is full. "
            "Free some space, or choose another folder with --data."
        )
    cause = "it is a file" if isinstance(error, FileExistsError) else None
    return FolderError(
        f"Cannot write to the data folder {folder} "
        f"({cause or getattr(error, 'strerror', None) or error}). Choose another with --data."
    )


def beyond_repair(path: Path, cause: str) -> FolderError:
    return FolderError(
        f"The database {path} is damaged, and could not be repaired ({cause}). "
        "Restore a backup, or choose another folder with --data."
    )
