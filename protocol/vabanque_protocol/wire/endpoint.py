"""This module parses and formats invitations, the fingerprints they pin, and pages' addresses."""

import hashlib
import re
from typing import NamedTuple

from ..text import quote
from .address import Address
from .requests import room_code

PIN_DIGITS = 32

_SCHEME = "vabanque://"
_INVITATION = re.compile(r"(?P<address>[^/#]+)(?:/(?P<room>[a-z]{0,16})/?)?#(?P<pin>[0-9a-f]*)")
_URL = re.compile(
    r"http(?P<secure>s?)://(?P<host>[\w.-]{1,253}|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]+))?"
    r"(?:/(?:screen/?)?(?P<room>[a-z]{4,16})?/?)?(?:[?#].*)?",
    re.ASCII,
)


def fingerprint(certificate: bytes) -> str:
    """Return the SHA-256 hex digest of a DER-encoded certificate."""
    return hashlib.sha256(certificate).hexdigest()


def is_fingerprint(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{64}", text) is not None


class PageAddress(NamedTuple):
    """A page's address is where browsers reach a server, and perhaps one of its rooms."""

    address: Address
    secure: bool = False
    room: str | None = None

    @classmethod
    def find(cls, text: str) -> "PageAddress | None":
        """Parse the `http://HOST:PORT/ROOM` with which a text ends, if it ends with one."""
        words = text[:500].lower().split() or [""]
        match = _URL.fullmatch(words[-1].strip("\"'<>()."))
        if not match:
            return None
        try:
            address = _address(
                f"{match['host']}:{match['port'] or (443 if match['secure'] else 80)}"
            )
        except ValueError:
            return None
        return cls(address, bool(match["secure"]), match["room"] and room_code(match["room"]))

    def url(self, room: str = "") -> str:
        return f"{'https' if self.secure else 'http'}://{self.address}/{room}"


class Endpoint(NamedTuple):
    """An endpoint is an address to dial. An invitation adds a pin (fingerprint prefix) and room."""

    address: Address
    pin: str | None = None
    room: str | None = None
    https: bool = False  # it was given as a page's address, with this scheme

    @classmethod
    def parse(cls, typed: str) -> "Endpoint":
        """Parse an address, an invitation or a page's URL, or raise `ValueError` for the user."""
        # A pasted invitation may follow other words, be quoted, or be broken across lines.
        _, scheme, rest = "".join(typed[:500].lower().split()).partition(_SCHEME)
        if not scheme and (page := PageAddress.find(typed)):
            return cls(page.address, room=page.room, https=page.secure)
        if not scheme:
            return cls(_address(typed))
        match = _INVITATION.fullmatch(rest.rstrip("\"'>)."))
        if not match or not PIN_DIGITS <= len(match["pin"]) <= 64:
            raise ValueError(
                f"{quote(typed)} is not a whole invitation. Copy all of it: it reads "
                f"{_SCHEME}HOST:PORT/ROOM#KEY, and the key has {PIN_DIGITS} to 64 digits."
            )
        room = room_code(match["room"]) if match["room"] else None
        return cls(_address(match["address"]), match["pin"], room)

    def __str__(self) -> str:
        if not self.pin:
            return str(self.address)
        room = f"/{self.room}" if self.room else ""
        return f"{_SCHEME}{self.address}{room}#{self.pin}"


def _address(typed: str) -> Address:
    # An address is saved as text, so it must survive a round trip. `[den%lan]` does not.
    return Address.parse(str(Address.parse(typed)))


def invitation(address: Address, fingerprint: str, room: str | None = None) -> str:
    return str(Endpoint(address, fingerprint[:PIN_DIGITS], room))
