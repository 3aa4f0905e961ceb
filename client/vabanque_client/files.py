"""These helpers decode a user's text file, and replace a file atomically."""

import math
import os
import secrets
from contextlib import suppress
from pathlib import Path

from vabanque_system import open_files

# Those without `_le` or `_be` stand for files with a byte order mark.
_ENCODINGS = "utf_8 cp1252 utf_16 utf_16_le utf_16_be utf_32 utf_32_le utf_32_be"


class NotText(ValueError):
    """The bytes are not text in any supported encoding."""


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252. Raises `NotText`."""
    from charset_normalizer import from_bytes  # takes 30 ms, and most runs of the arena need none

    # With no threshold, unusual names never rule a reading out.
    matches = from_bytes(data, cp_isolation=_ENCODINGS.split(), threshold=math.inf)
    readings = [str(match).removeprefix("\ufeff") for match in matches]
    if not readings:
        raise NotText
    # `best()` looks for prose, and takes `€uro` in UTF-8 for Windows-1252. Our files are commands
    # and JSON, so the right reading has no NUL and the fewest characters outside ASCII.
    return min(readings, key=lambda text: (text.count("\0"), sum(c > "\x7f" for c in text)))


def write_atomically(path: Path, text: str, mode: int = 0o666) -> None:
    """Replace a file so that a reader never sees a part of it. Raises `OSError`."""
    # The name is unique, since two programs may save the same file at once.
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.new")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode())
        open_files.replace(draft, path)
    except OSError as error:
        error.filename, error.filename2 = str(path), None  # the draft means nothing to a user
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folder: Path) -> None:
    """Delete leftover temporary files, in a folder with no other writer. Raises `OSError`."""
    for draft in folder.glob(f".*.{'[0-9a-f]' * 8}.new"):
        draft.unlink()
