"""A connection's byte stream is decoded here, without I/O: TLS or none, and then frames."""

import ssl
from enum import Enum, auto

from vabanque_protocol.wire.framing import FrameReader

from .tls import FIRST_BYTE, Tls


class Protocol(Enum):
    """These are the states of a channel, as it learns what its peer speaks."""

    UNKNOWN = auto()  # no byte has come yet
    HANDSHAKE = auto()  # the first byte was TLS's, and the handshake is under way
    FRAMES = auto()


class Channel:
    """A channel is the chain of layers between one socket and the referee.

    Each method that returns bytes returns what must now be written to the socket. Messages that
    are sent before the peer's protocol is known, such as an early refusal, wait until it is.
    """

    __slots__ = ("_context", "_frames", "protocol", "tls", "waiting")

    def __init__(self, frames: FrameReader, context: ssl.SSLContext) -> None:
        self.protocol = Protocol.UNKNOWN
        self.tls: Tls | None = None
        self.waiting = b""
        self._frames = frames
        self._context = context

    @property
    def has_ended(self) -> bool:
        """Whether the peer has closed or broken a layer, though the socket may still be open."""
        return self.tls is not None and self.tls.ended

    def feed(self, data: bytes) -> bytes:
        """Buffer bytes from the socket. The costly work on them is left to `parse`."""
        output = b""
        if self.protocol is Protocol.UNKNOWN:
            if data[0] == FIRST_BYTE:
                self.protocol, self.tls = Protocol.HANDSHAKE, Tls(self._context)
            else:
                output = self.assume_frames()
        (self.tls or self._frames).feed(data)
        return output

    def parse(self) -> bytes:
        """Pass the buffered bytes up the chain, as far as the frame reader."""
        tls = self.tls
        if tls is None or not tls.has_input:
            return b""
        self._frames.feed(tls.decrypt())
        output = tls.take_output()
        if self.protocol is Protocol.HANDSHAKE and (tls.ready or tls.ended):
            output += self._open()
        return output

    def encode(self, frames: bytes) -> bytes:
        """Pass frames down the chain."""
        if self.protocol is not Protocol.FRAMES:
            self.waiting += frames
            return b""
        return self.tls.encrypt(frames) if self.tls else frames

    def assume_frames(self) -> bytes:
        """Stop waiting for a first byte, and treat the peer as a plain one."""
        return self._open() if self.protocol is Protocol.UNKNOWN else b""

    def close(self) -> bytes:
        """End each layer properly."""
        if self.tls is None:
            return b""
        self.tls.close()
        return self.tls.take_output()

    def _open(self) -> bytes:
        self.protocol, waiting, self.waiting = Protocol.FRAMES, self.waiting, b""
        return self.encode(waiting)
