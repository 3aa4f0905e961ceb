"""This module manages the user's data folder, and the versioned JSON files in it."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from vabanque_protocol.errors import Refusal
from vabanque_protocol.validation import mapping, structure, unstructure

from .files import NotText, decode, write_atomically

T = TypeVar("T")

_MAX_BYTES = 64 * 1024
_NOT_JSON = (json.JSONDecodeError, NotText, RecursionError)


def home() -> Path:
    import platformdirs  # a bot on loopback needs no folder, and should not wait for this

    return Path(os.environ.get("VABANQUE_HOME") or platformdirs.user_data_dir("vabanque", False))


class JsonFiles:
    """This reads and writes versioned JSON files in one folder, each holding an attrs class.

    Only the user can read the files. One that cannot be read or written is reported to `warn`, and
    never stops the program.
    """

    def __init__(self, folder: Path, version: int, warn: Callable[[str], None]) -> None:
        self._folder = folder
        self._version = version
        self._warn = warn
        self._read_only: set[Path] = set()

    def read(self, path: Path, kind: type[T]) -> T | None:
        try:
            with path.open("rb") as file:
                source = mapping("the file", json.loads(decode(file.read(_MAX_BYTES))))
            if type(source.get("version")) is not int or source["version"] <= self._version:
                return structure(kind, source)
            self._read_only.add(path)
            self._warn(f"{path} is from a newer release. It is left alone, and not used.")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._read_only.add(path)
            self._warn(f"Cannot read {path} ({error.strerror}). Going on without it.")
        except (Refusal, ValueError, RecursionError) as error:
            cause = "it is not JSON" if isinstance(error, _NOT_JSON) else str(error)
            kept = path.with_suffix(".damaged")
            with suppress(OSError):
                path.replace(kept)
            self._warn(f"{path} is damaged ({cause.rstrip('.')}). It is kept as {kept.name}.")
        return None

    def write(self, path: Path, content: object) -> bool:
        """Save the content atomically, and return whether that worked."""
        if path in self._read_only:
            return False
        try:
            # One by one, since `parents=True` ignores the mode.
            for part in reversed(path.relative_to(self._folder).parents):
                (self._folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, json.dumps(unstructure(content), indent=2), mode=0o600)
        except OSError as error:
            self._read_only.add(path)
            self._warn(f"Cannot write {path} ({error.strerror}), so this will not be remembered.")
            return False
        return True
