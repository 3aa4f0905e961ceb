"""What the terminal remembers: the name, the bots' level, recent servers and tokens."""

import getpass
import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

import platformdirs
from attrs import Factory, define, frozen

from vabanque_protocol import limits
from vabanque_protocol.errors import Refusal
from vabanque_protocol.text import fold, printable
from vabanque_protocol.validation import line, mapping, one_of, structure, unstructure
from vabanque_protocol.wire.address import Address

from ..files import NotText, decode, write_atomically

T = TypeVar("T")

VERSION = 1
LEVELS = {"easy": "greedy", "medium": "steady", "hard": "expert"}
_RECENT = 5
_MAX_BYTES = 64 * 1024
_NOT_JSON = (json.JSONDecodeError, NotText, RecursionError)

check_name = line(limits.NAME_CHARACTERS)


def home() -> Path:
    return Path(os.environ.get("VABANQUE_HOME") or platformdirs.user_data_dir("vabanque", False))


def _login_name() -> str:
    with suppress(OSError, KeyError, ImportError):
        return printable(getpass.getuser())[: limits.NAME_CHARACTERS].strip().title() or "Player"
    return "Player"


Server = Annotated[str, lambda _, value: str(Address.parse(value))]


@define
class Settings:
    """The content of settings.json."""

    version: int = VERSION
    name: Annotated[str, check_name] = Factory(_login_name)
    level: Annotated[str, lambda key, value: one_of(key, fold(value), list(LEVELS))] = "medium"
    servers: list[Server] = Factory(list)


@frozen
class _Token:
    """The content of one token file."""

    server: str
    name: str
    token: str
    version: int = VERSION


class Profile:
    """Owns the settings and token files in the player's folder.

    A file that cannot be read or written is reported to `warn`, and never stops the program.
    """

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder = folder
        self._warn = warn
        self._read_only: set[Path] = set()
        self.settings = self._read(folder / "settings.json", Settings) or Settings()

    def save(self, visited: Address | None = None) -> None:
        if visited:
            servers = dict.fromkeys([str(visited), *self.settings.servers])
            self.settings.servers = list(servers)[:_RECENT]
        self._write(self.folder / "settings.json", self.settings)

    def token(self, server: str, name: str) -> str:
        saved = self._read(self._token_file(server, name), _Token)
        return saved.token if saved else ""

    def keep_token(self, server: str, name: str, token: str) -> None:
        self._write(self._token_file(server, name), _Token(server, name, token))

    def last_used(self, server: str, name: str) -> float:
        with suppress(OSError):
            return self._token_file(server, name).stat().st_mtime
        return 0.0

    def _token_file(self, server: str, name: str) -> Path:
        # A file each, so that two players on one machine never write the same one.
        key = f"{server.replace('localhost:', '127.0.0.1:')}\n{fold(name)}"
        return self.folder / "tokens" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"

    def _read(self, path: Path, kind: type[T]) -> T | None:
        try:
            with path.open("rb") as file:
                source = mapping("the file", json.loads(decode(file.read(_MAX_BYTES))))
            if type(source.get("version")) is not int or source["version"] <= VERSION:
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

    def _write(self, path: Path, content: object) -> None:
        if path in self._read_only:
            return
        try:
            for folder in (self.folder, path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, json.dumps(unstructure(content), indent=2), mode=0o600)
        except OSError as error:
            self._read_only.add(path)
            self._warn(f"Cannot write {path} ({error.strerror}), so this will not be remembered.")
