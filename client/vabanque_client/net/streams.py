"""This module provides plain and TLS byte streams to a server. Sending never blocks."""

import socket
import ssl
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cache

import trio

from vabanque_protocol.validation import Map
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import fingerprint
from vabanque_protocol.wire.framing import FrameReader
from vabanque_protocol.wire.tcp_options import TCP_OPTIONS

_READ_BYTES = 2**16
_MAX_BACKLOG = 2**20


class Stream(ABC):
    """This byte stream has a synchronous send, so that a key handler can use it too."""

    fingerprint: str | None = None  # of the key that the TLS handshake proved

    @abstractmethod
    def send_nowait(self, data: bytes) -> None:
        """Queue bytes for sending, without waiting or raising."""

    @abstractmethod
    def close(self) -> None:
        """Close the stream, and discard any bytes that are still queued."""

    @abstractmethod
    async def receive_some(self) -> bytes:
        """Return some bytes, or none at the end. Raise `OSError` if the stream is broken."""


class PlainStream(Stream):
    """This TCP stream writes straight to the socket, and starts a task only for a backlog."""

    def __init__(self, sock: socket.socket) -> None:
        sock.setblocking(False)
        self._socket = sock
        self._backlog = bytearray()
        self._writer: trio.CancelScope | None = None

    @classmethod
    async def open(cls, address: Address) -> "PlainStream":
        """Connect, or raise `OSError`. The caller closes the stream."""
        stream = await trio.open_tcp_stream(*address)
        sock = socket.socket(fileno=stream.socket.detach())
        with suppress(OSError):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name in TCP_OPTIONS.keys() & vars(socket).keys():
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), TCP_OPTIONS[name])
        return cls(sock)

    def send_nowait(self, data: bytes) -> None:
        self._backlog += data
        if not self._writer:
            self._flush()
        if len(self._backlog) > _MAX_BACKLOG:
            self._abort()
        elif self._backlog and not self._writer:
            self._writer = trio.CancelScope()
            # A system task, since callers have no nursery. `close` ends it.
            trio.lowlevel.spawn_system_task(self._drain, self._writer)

    async def receive_some(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            with suppress(BlockingIOError):
                return self._socket.recv(_READ_BYTES)

    def close(self) -> None:
        self._backlog.clear()
        if self._writer:
            self._writer.cancel()
        self._socket.close()

    async def _drain(self, scope: trio.CancelScope) -> None:
        with scope:
            while self._backlog:
                await trio.lowlevel.wait_writable(self._socket)
                self._flush()
        self._writer = None

    def _flush(self) -> None:
        try:
            del self._backlog[: self._socket.send(self._backlog)]
        except BlockingIOError:
            pass
        except OSError:
            self._abort()

    def _abort(self) -> None:
        """Shut the socket down, so that the reader sees the end of the stream."""
        self._backlog.clear()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)


class PlainAnswer(Exception):
    """The server answered the TLS handshake with an unencrypted frame."""

    def __init__(self, message: Map) -> None:
        self.message = message


class TlsStream(Stream):
    """This stream runs TLS over a `PlainStream`. The caller must check its `fingerprint`.

    `trio.SSLStream` would not do: it cannot send without waiting, and hides a non-TLS answer.
    """

    fingerprint: str

    def __init__(self, plain: PlainStream) -> None:
        self._plain = plain
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = _context().wrap_bio(self._incoming, self._outgoing)

    @classmethod
    async def open(cls, address: Address) -> "TlsStream":
        """Connect, or raise `OSError`, `PlainAnswer` or `Refusal`. The caller closes the stream."""
        plain = await PlainStream.open(address)
        try:
            stream = cls(plain)
            await stream._handshake()
        except BaseException:
            plain.close()
            raise
        return stream

    def send_nowait(self, data: bytes) -> None:
        with suppress(ssl.SSLError):  # the reader reports a broken stream
            self._tls.write(data)
        self._flush()

    async def receive_some(self) -> bytes:
        await trio.lowlevel.checkpoint_if_cancelled()
        while True:
            try:
                return self._tls.read(_READ_BYTES)
            except ssl.SSLWantReadError:
                self._flush()
            except ssl.SSLZeroReturnError:
                return b""
            except ssl.SSLError:
                raise ConnectionError("the encrypted data was damaged on its way") from None
            # Frames carry their length, so an end without TLS's closing alert cuts nothing unseen.
            if not (data := await self._plain.receive_some()):
                return b""
            self._incoming.write(data)

    def close(self) -> None:
        self._plain.close()

    async def _handshake(self) -> None:
        self._advance_handshake()
        data = await self._receive_more()
        if data[0] == 0:  # a frame's length; no TLS record begins so
            raise PlainAnswer(await self._read_frame(data))
        self._incoming.write(data)
        while not self._advance_handshake():
            self._incoming.write(await self._receive_more())
        certificate = self._tls.getpeercert(binary_form=True)
        if not certificate:
            raise ConnectionError("the server showed no key")
        self.fingerprint = fingerprint(certificate)

    def _advance_handshake(self) -> bool:
        """Run one step of the handshake, and return whether it is complete."""
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            return False
        finally:
            self._flush()
        return True

    async def _read_frame(self, start: bytes) -> Map:
        frames = FrameReader()
        frames.feed(start)
        while (message := frames.read()) is None:
            frames.feed(await self._receive_more())
        return message

    async def _receive_more(self) -> bytes:
        if data := await self._plain.receive_some():
            return data
        raise ConnectionError("the server closed the connection")

    def _flush(self) -> None:
        if self._outgoing.pending:
            self._plain.send_nowait(self._outgoing.read())


@cache
def _context() -> ssl.SSLContext:
    # No authority vouches for a server. The handshake still proves that it holds the key.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context
