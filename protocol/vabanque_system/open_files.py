"""These helpers replace and sync files alike on every system, also ones that are open elsewhere."""

import errno
import os
import sys
import time
from pathlib import Path

# A virus scanner, or another terminal that reads a file, soon closes it again.
_WAITS = (0.01, 0.03, 0.1) if sys.platform == "win32" else ()


def replace(draft: Path, path: Path) -> None:
    """Rename `draft` over `path`, retrying briefly on Windows. Raise `OSError` if that fails."""
    for wait in _WAITS:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(wait)
    draft.replace(path)


def sync(path: Path) -> None:
    """Wait until a file's content is on the disk. Raises `OSError`."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make a new name in a folder outlast a power cut, where the system offers that."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:  # on Windows, and for a folder that may only be written to
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # as on some network shares
            raise
    finally:
        os.close(descriptor)


def why_unwritable(error: OSError) -> str:
    """Explain a failed write. For a file that is open elsewhere, Windows says only "denied"."""
    if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename:
        path = Path(error.filename)
        if os.access(path, os.W_OK) and path.is_file():
            return f"{error.strerror}. If another program has it open, close it there"
    return str(error.strerror or error)
