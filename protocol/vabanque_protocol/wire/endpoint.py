"""This module parses and formats invitations, and the certificate fingerprints that they pin."""

import hashlib
import re
from typing import NamedTuple

from ..text import quote
from .address import Address
from .requests import room_code

PIN_DIGITS = 32

_SCHEME = "vabanque://"
_INVITATION = re.compile(r"(?P<address>[^/#]+)(?:/(?P<room>[a-z]{0,16})/?)?#(?P<pin>[0-9a-f]*)")


def fingerprint(certificate: bytes) -> str:
    """Return the SHA-256 hex digest of a DER-encoded certificate."""
    return hashlib.sha256(certificate).hexdigest()


def is_fingerprint(text: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{64}", text) is not None


class Endpoint(NamedTuple):
    """An endpoint is an address to dial. An invitation adds a pin (fingerprint prefix) and room."""

    address: Address
    pin: str | None = None
    room: str | None = None

    @classmethod
    def parse(cls, typed: str) -> "Endpoint":
        """Parse an address or an invitation, or raise `ValueError` with a message for the user."""
        # A pasted invitation may follow other words, be quoted, or be broken across lines.
        _, scheme, rest = "".join(typed[:500].lower().split()).partition(_SCHEME)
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
