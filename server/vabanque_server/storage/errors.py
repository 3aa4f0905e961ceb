"""What can go wrong with the store, and how the host is told."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vabanque_protocol.errors import Refusal

# SQLite reports some writes to a full disk as I/O errors.
_NEARLY_FULL = 1024 * 1024


class StoreError(Exception):
    """A row cannot be read, or a commit failed. Then nothing was written or lost: try again."""


class FolderError(Exception):
    """A sentence for the host."""


class FolderInUse(FolderError):
    """Another server holds the folder."""


@contextmanager
def reading() -> Iterator[None]:
    """Turns the errors of a row that makes no sense into `StoreError`."""
    try:
        yield
    except (Refusal, ValueError, TypeError, RecursionError) as error:
        raise StoreError(str(error)) from None


def error_code(error: Exception) -> int:
    """SQLite's primary result code, without the extended part. 0 for another's error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    """A broken constraint counts too: our own writes break one only if an index is wrong."""
    code = error_code(error)
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)


def is_disk_full(folder: Path, error: Exception) -> bool:
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return True
    code = error_code(error)
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        with suppress(OSError):
            return shutil.disk_usage(folder).free < _NEARLY_FULL
    return code == sqlite3.SQLITE_FULL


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
