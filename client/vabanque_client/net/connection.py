"""One TCP connection to a server, as frames."""

import json
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import trio

from vabanque_protocol import limits
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.framing import FrameReader, unpack_map
from vabanque_protocol.wire.tcp_options import TCP_OPTIONS

Trace = Callable[[str, Map], None]

SILENCE = 3 * limits.HEARTBEAT


class Connection:
    """Owns one socket, and the bytes from it that are not yet a whole frame."""

    def __init__(self, sock: socket.socket, trace: Trace | None) -> None:
        self._socket = sock
        self._trace = trace
        self._frames = FrameReader.for_client()

    @classmethod
    async def open(cls, address: Address, trace: Trace | None = None) -> "Connection":
        """Raises `OSError`. The caller closes the result."""
        stream = await trio.open_tcp_stream(*address)
        sock = socket.socket(fileno=stream.socket.detach())
        sock.setblocking(False)
        with suppress(OSError):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name in TCP_OPTIONS.keys() & vars(socket).keys():
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), TCP_OPTIONS[name])
        return cls(sock, trace)

    def send(self, frame: bytes) -> None:
        """Never waits or raises: a socket that cannot take a frame is dead, as `receive` finds."""
        if self._trace:
            self._trace("sent", unpack_map(frame[4:]))
        try:
            self._socket.sendall(frame)
        except OSError:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    async def receive(self) -> Map:
        """Raises `OSError` for a connection that is closed or silent, `Refusal` for a bad frame."""
        await trio.lowlevel.checkpoint_if_cancelled()
        while (message := self._frames.read()) is None:
            with trio.move_on_after(SILENCE):
                await trio.lowlevel.wait_readable(self._socket)
            try:
                data = self._socket.recv(2**16)
            except BlockingIOError:
                raise TimeoutError("the server has gone silent") from None
            if not data:
                raise ConnectionError("the server closed the connection")
            self._frames.feed(data)
        if self._trace:
            self._trace("received", message)
        return message

    def close(self) -> None:
        self._socket.close()


def print_frame(direction: str, message: Map, **labels: object) -> None:
    """A `Trace` that writes JSON lines to standard error, without tokens and passwords."""
    shown = {
        str(key): "(hidden)" if value and key in ("token", "password") else value
        for key, value in message.items()
    }
    line = json.dumps({**labels, direction: shown}, default=repr, skipkeys=True)
    line = json.dumps(json.loads(line, parse_constant=str))  # JSON has no NaN or Infinity
    sys.stderr.write(f"{line}\n")
