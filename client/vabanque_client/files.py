"""Turning a saved file into text, and replacing a file safely."""

import os
import secrets
from pathlib import Path


def write_atomically(path: Path, text: str, mode: int = 0o666) -> None:
    """A reader finds the old content or the new, never a part. Raises `OSError`."""
    # A name of its own, since two programs may save the same file at once.
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.new")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
