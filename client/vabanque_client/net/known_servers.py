"""This module stores the servers this user has met: each address's key, and each key's tokens.

Each fact has a small file of its own, which is replaced whole. So any number of terminals and bots
can write at once, without a lock.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from attrs import field, frozen

from vabanque_protocol.text import fold
from vabanque_protocol.validation import wrong
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import is_fingerprint

from ..data_folder import JsonFiles

VERSION = 1


def _check_fingerprint(name: str, value: str) -> str:
    if not is_fingerprint(value):
        raise wrong(name, "64 hexadecimal digits", value)
    return value


_Fingerprint = Annotated[str, _check_fingerprint]


@frozen
class _AddressKey:
    """This is a stored address, with the key that its last TLS handshake proved."""

    address: str
    fingerprint: _Fingerprint
    version: int = VERSION


@frozen
class _Token:
    """This stored token may be sent only to the server with this key."""

    fingerprint: _Fingerprint
    name: str
    token: str = field(repr=False)
    version: int = VERSION


@frozen
class PlainToken:
    """This token was issued without TLS, and is stored by address or by solo folder."""

    server: str
    name: str
    token: str = field(repr=False)
    fingerprint: str | None = None  # as claimed by a server on loopback
    version: int = VERSION


class KnownServers:
    """This stores server keys and tokens, in the data folder's `known-servers/` and `tokens/`."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._files = JsonFiles(folder, VERSION, warn)
        self._known = folder / "known-servers"
        self._plain = folder / "tokens"

    def key_at(self, address: Address) -> str | None:
        seen = self._files.read(self._address_file(address), _AddressKey)
        return seen.fingerprint if seen else None

    def knows(self, fingerprint: str | None) -> bool:
        if not fingerprint or not is_fingerprint(fingerprint):
            return False
        with suppress(OSError):
            if (self._known / "tokens" / fingerprint).is_dir():
                return True
        return any(
            (seen := self._files.read(path, _AddressKey)) and seen.fingerprint == fingerprint
            for path in _json_files(self._known / "addresses")
        )

    def keep_key(self, address: Address, fingerprint: str) -> None:
        self._files.write(self._address_file(address), _AddressKey(str(address), fingerprint))

    def token(self, fingerprint: str, name: str) -> str:
        saved = self._files.read(self._token_file(fingerprint, name), _Token)
        return saved.token if saved else ""

    def keep_token(self, fingerprint: str, name: str, token: str) -> bool:
        path = self._token_file(fingerprint, name)
        return self._files.write(path, _Token(fingerprint, name, token))

    def plain_token(self, server: str, name: str) -> PlainToken | None:
        return self._files.read(self._plain_file(server, name), PlainToken)

    def keep_plain_token(self, token: PlainToken) -> None:
        self._files.write(self._plain_file(token.server, token.name), token)

    def last_used(self, server: str, name: str) -> float:
        with suppress(OSError):
            return self._plain_file(server, name).stat().st_mtime
        return 0.0

    def carry_over(self, address: Address, fingerprint: str) -> None:
        """Move all tokens from an address to its key, so that none is sent unencrypted again."""
        for path in _json_files(self._plain):
            old = self._files.read(path, PlainToken)
            if not old or old.fingerprint or _canonical(old.server) != _canonical(str(address)):
                continue
            name = old.name
            if self.token(fingerprint, name) or self.keep_token(fingerprint, name, old.token):
                with suppress(OSError):
                    path.unlink()

    def _address_file(self, address: Address) -> Path:
        return self._known / "addresses" / _file_name(str(address))

    def _token_file(self, fingerprint: str, name: str) -> Path:
        assert is_fingerprint(fingerprint)
        return self._known / "tokens" / fingerprint / _file_name(fold(name))

    def _plain_file(self, server: str, name: str) -> Path:
        return self._plain / _file_name(f"{_canonical(server)}\n{fold(name)}")


def _canonical(server: str) -> str:
    return server.replace("localhost:", "127.0.0.1:")


def _file_name(key: str) -> str:
    return f"{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:24]}.json"


def _json_files(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob("*.json"))
    return []
