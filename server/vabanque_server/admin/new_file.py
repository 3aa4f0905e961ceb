"""This module creates a private file atomically, and never overwrites another."""

import os
import secrets
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vabanque_system import open_files

from ..storage.database import database_file
from .errors import AdminError

_REMOVE_AT_END_OF_INPUT = """
import contextlib, os, sys
sys.stdin.buffer.read()
with contextlib.suppress(OSError):
    os.remove(sys.argv[1])
"""


@contextmanager
def new_file(target: Path, data_folder: Path) -> Iterator[Path]:
    """Yield a draft to fill, and then sync it and name it `target`. Raises `AdminError`."""
    try:
        _check_name(target, data_folder)
        prefix = f".vabanque-{zlib.crc32(os.fsencode(target.name)):08x}-"
        for stale in target.parent.glob(f"{prefix}*"):  # of a try that a power cut ended
            stale.unlink(missing_ok=True)
        if os.path.lexists(target):
            raise FileExistsError
        with _removed_afterwards(target.parent / f"{prefix}{secrets.token_hex(8)}") as draft:
            draft.touch(mode=0o600, exist_ok=False)
            yield draft
            open_files.sync(draft)
            _publish(draft, target)
    except FileExistsError:
        raise AdminError(f"{target} exists already. Give a new file's name.") from None
    except OSError as error:
        raise AdminError(
            f"Cannot write {target} ({error.strerror or error}). "
            "Give a file in a folder that you can write to, on a disk with room."
        ) from None


def _check_name(target: Path, data_folder: Path) -> None:
    # Also those that are not there now: a stray write-ahead log would ruin the database.
    database = database_file(data_folder)
    for folder, prefix in ((data_folder, "vabanque."), (database.parent, f"{database.name}-")):
        if target.name.lower().startswith(prefix.lower()) and target.parent.samefile(folder):
            raise AdminError(f"{target} is a name of the server's own. Give a file elsewhere.")
    if os.name == "nt" and ":" in target.name:  # it would name a hidden part of another file
        raise AdminError(f"Windows allows no colon in a file's name, as in {target.name}.")


@contextmanager
def _removed_afterwards(path: Path) -> Iterator[Path]:
    """Have a subprocess remove a file when we are done or dead: no handler runs on SIGKILL."""
    command = [sys.executable, "-I", "-S", "-c", _REMOVE_AT_END_OF_INPUT, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)


def _publish(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)  # unlike a rename, it fails if the name was taken meanwhile
    except OSError:
        if os.path.lexists(target):
            raise FileExistsError from None
        open_files.replace(draft, target)  # FAT has no hard links
    try:
        draft.unlink(missing_ok=True)
        open_files.sync_folder(target.parent)
    except OSError:
        target.unlink()
        raise
