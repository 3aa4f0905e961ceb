"""These helpers handle files open in another program, which Windows refuses to write or move."""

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


def why_unwritable(error: OSError) -> str:
    """Explain a failed write. For a file that is open elsewhere, Windows says only "denied"."""
    if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename:
        path = Path(error.filename)
        if os.access(path, os.W_OK) and path.is_file():
            return f"{error.strerror}. If another program has it open, close it there"
    return str(error.strerror or error)
