"""This module creates a private file atomically, and never overwrites another."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vabanque_system import open_files

from .errors import AdminError


@contextmanager
def new_file(target: Path, data_folder: Path) -> Iterator[Path]:
    """Yield a temporary file to fill, and then rename it to `target`. Raises `AdminError`."""
    try:
        # Also those that are not there now: a stray write-ahead log would ruin the database.
        if target.name.lower().startswith("vabanque.") and target.parent.samefile(data_folder):
            raise AdminError(f"{target} is a name of the server's own. Give a file elsewhere.")
        if os.name == "nt" and ":" in target.name:  # it would name a hidden part of another file
            raise AdminError(f"Windows allows no colon in a file's name, as in {target.name}.")
        if os.path.lexists(target):
            raise FileExistsError
        descriptor, name = tempfile.mkstemp(prefix=".vabanque-", dir=target.parent)
        os.close(descriptor)
        draft = Path(name)
        try:
            yield draft
            target.touch(mode=0o600, exist_ok=False)  # one may have been made meanwhile
            try:
                open_files.replace(draft, target)
            except OSError:
                target.unlink()  # or an empty file would pass for a backup
                raise
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise AdminError(f"{target} exists already. Give a new file's name.") from None
    except OSError as error:
        raise AdminError(
            f"Cannot write {target} ({error.strerror or error}). "
            "Give a file in a folder that you can write to, on a disk with room."
        ) from None
