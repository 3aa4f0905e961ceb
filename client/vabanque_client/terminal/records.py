"""This module handles game records as files."""

import itertools
from pathlib import Path

from vabanque_protocol.games.record import BadRecord, Record, load_record

from ..files import NotText, decode
from .errors import UserError

MAX_BYTES = 2 * 1024 * 1024


def open_record(path: Path) -> Record:
    """Load a game record from a file, or raise `UserError`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadRecord(f"it is over {MAX_BYTES // 2**20} MiB, which no game record is.")
        return load_record(decode(data))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except NotText:
        raise UserError(f"{path} cannot be replayed: it is not JSON text.") from None
    except BadRecord as error:
        raise UserError(f"{path} cannot be replayed: {error}") from None


def save_record(record: Record, typed: str, code: str) -> Path:
    """Save a record without overwriting any file, or raise `UserError`."""
    name = f"{record.game}-{''.join(filter(str.isalnum, code))}.json"
    try:
        wanted = Path(typed.strip("\"'")).expanduser()
        wanted = wanted / name if wanted.is_dir() else wanted
        others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
        path = next(path for path in itertools.chain([wanted], others) if not path.exists())
        with path.open("x", encoding="utf-8") as file:
            file.write(record.dumps())
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot save there ({cause}). Type save and another file name.") from None
    return path
