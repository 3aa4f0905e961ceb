"""This module defines LAN discovery's UDP datagrams, probe and answer. Each is one msgpack map."""

from attrs import frozen

from .. import DEFAULT_PORT, PROTOCOL
from ..errors import Refusal
from ..validation import structure, unstructure
from .framing import pack, unpack_map

PORT = DEFAULT_PORT
MAX_BYTES = 512
PROBE = pack({"type": "discover", "protocol": PROTOCOL})


@frozen
class Answer:
    """An answer is a server's reply to a discovery probe."""

    name: str
    port: int
    locked: bool
    protocol: int = PROTOCOL
    host: str | None = None  # if the server listens on one address alone
    online: int | None = None
    fingerprint: str | None = None  # unverified until a TLS handshake confirms it

    def encode(self) -> bytes:
        return pack({"type": "server", **unstructure(self)})


def is_probe(datagram: bytes) -> bool:
    try:
        return unpack_map(datagram).get("type") == "discover"
    except Refusal:
        return False


def read_answer(datagram: bytes) -> Answer | None:
    try:
        message = unpack_map(datagram)
        return structure(Answer, message) if message.get("type") == "server" else None
    except Refusal:
        return None
