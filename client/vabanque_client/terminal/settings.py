"""This module saves the settings: the name, the bots' level, recent servers and ignored names."""

import getpass
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from attrs import Factory, define

from vabanque_protocol import limits
from vabanque_protocol.text import fold, listing, printable
from vabanque_protocol.validation import one_of
from vabanque_protocol.wire.address import Address

from ..data_folder import JsonFiles
from ..net.known_servers import KnownServers
from .arguments import check_name
from .errors import unknown_name

VERSION = 1
LEVELS = {"easy": "greedy", "medium": "steady", "hard": "expert"}
LEVEL_OF = {strategy: level for level, strategy in LEVELS.items()}
_RECENT = 5


def _login_name() -> str:
    with suppress(OSError, KeyError, ImportError):
        return printable(getpass.getuser())[: limits.NAME_CHARACTERS].strip().title() or "Player"
    return "Player"


Server = Annotated[str, lambda _, value: str(Address.parse(value))]


@define
class Settings:
    """This class holds the content of settings.json."""

    version: int = VERSION
    name: Annotated[str, check_name] = Factory(_login_name)
    level: Annotated[str, lambda key, value: one_of(key, fold(value), list(LEVELS))] = "medium"
    servers: list[Server] = Factory(list)
    ignored: list[Annotated[str, check_name]] = Factory(list)


class Profile:
    """A profile is the player's data folder, with their settings and known servers."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder = folder
        self.known = KnownServers(folder, warn)
        self._files = JsonFiles(folder, VERSION, warn)
        self.settings = self._files.read(folder / "settings.json", Settings) or Settings()

    def choose_level(self, typed: str) -> str:
        """Save and return the typed bot level, by default the last.

        Raise `UserError` if unknown.
        """
        if typed and fold(typed) not in LEVELS:
            raise unknown_name(typed, LEVELS, f"Bots are {listing(LEVELS)}.")
        self.settings.level = fold(typed) or self.settings.level
        self.save()
        return self.settings.level

    def save(self, visited: Address | None = None) -> None:
        if visited:
            servers = dict.fromkeys([str(visited), *self.settings.servers])
            self.settings.servers = list(servers)[:_RECENT]
        self._files.write(self.folder / "settings.json", self.settings)
