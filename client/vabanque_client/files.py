"""These helpers decode a user's text file, and replace a file atomically."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from vabanque_system import open_files

# Those without `-le` or `-be` are for files with a byte order mark.
_ENCODINGS = "utf-8 utf-8-sig cp1252 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"


class NotText(ValueError):
    """The bytes are not text in any supported encoding."""


def decode(data: bytes) -> str:
    """Decode a file in UTF-8, UTF-16, UTF-32 or Windows-1252. Raises `NotText`."""
    from chardet import detect  # takes 40 ms, and most runs of the arena read no file

    found = detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS.split())
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeError:
        raise NotText from None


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
