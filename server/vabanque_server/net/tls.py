"""This module is the TLS layer of a channel. It does no I/O."""

import ssl
from contextlib import suppress

# A frame begins with 0, since none is over 16 KiB.
FIRST_BYTE = 0x16

_RECORD_BYTES = 16 * 1024
# A memory BIO keeps its greatest size for good, so output passes it in pieces.
_PIECE_BYTES = 4096


class Tls:
    """This is the server's side of one TLS session, over memory buffers."""

    __slots__ = ("_incoming", "_outgoing", "_session", "ended", "ready")

    def __init__(self, context: ssl.SSLContext) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self.ready = False  # the handshake is done
        self.ended = False  # the peer has closed the session, or broken it

    @property
    def has_input(self) -> bool:
        return self._incoming.pending > 0

    def feed(self, data: bytes) -> None:
        """Buffer bytes from the peer. `decrypt` does the work, when it is this client's turn."""
        self._incoming.write(data)

    def decrypt(self) -> bytes:
        """Decrypt the buffered bytes. Afterwards, send what `take_output` returns."""
        data = b""
        try:
            while self._incoming.pending and not self.ended:
                if self.ready:
                    record = self._session.read(_RECORD_BYTES)
                    self.ended = not record
                    data += record
                else:
                    self._session.do_handshake()
                    self.ready = True
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            self.ended = True
        return data

    def encrypt(self, data: bytes) -> bytes:
        pieces = []
        try:
            for start in range(0, len(data), _PIECE_BYTES):
                self._session.write(data[start : start + _PIECE_BYTES])
                pieces.append(self._outgoing.read())
        except ssl.SSLError:
            self.ended = True
        return b"".join(pieces)

    def close(self) -> None:
        with suppress(ssl.SSLError):  # it would wait for the peer's answer
            self._session.unwrap()

    def take_output(self) -> bytes:
        """Return TLS's own output, which is the handshake and alerts."""
        return self._outgoing.read()
