"""One TCP connection. Output goes straight to the socket; only a backlog gets a task."""

import socket
import time
from contextlib import suppress

import trio

from vabanque_protocol import limits

from ..clients.client import Client
from .event_loop import EventLoop

_READ_BYTES = 16 * 1024
# How long one connection is served before the others have their turn.
_SLICE = 0.002
# Closing with input unread resets the peer, which could lose our last error: so we drain first.
_LINGER = 2


class Connection(Client):
    """Owns one socket, and the output that it has not yet taken."""

    __slots__ = ("_allowed", "_backlog", "_loop", "_nursery", "_reading", "_socket", "_writing")

    def __init__(
        self, sock: socket.socket, address: str | None, loop: EventLoop, nursery: trio.Nursery
    ) -> None:
        super().__init__(address)
        self._socket = sock
        self._loop = loop
        self._nursery = nursery
        self._backlog: bytearray | None = None
        self._allowed = 0
        self._reading = self._writing = True

    async def serve(self) -> None:
        """Runs until the peer is gone. The connection closes its own socket."""
        referee, sock = self._loop.referee, self._socket
        referee.connect(self)
        try:
            while sock.fileno() >= 0:
                await trio.lowlevel.wait_readable(sock)
                if self._loop.held is not None:
                    await self._loop.held.wait()
                try:
                    data = sock.recv(_READ_BYTES)
                except BlockingIOError:
                    continue
                if not data:
                    break
                if self.closed:
                    continue
                self.frames.feed(data)
                del data  # or an idle connection would keep it
                began = time.perf_counter()
                while referee.serve_next(self) and sock.fileno() >= 0:
                    if time.perf_counter() - began > _SLICE:
                        await trio.lowlevel.checkpoint()
                        began = time.perf_counter()
        except (OSError, trio.ClosedResourceError):
            self._close()
        except trio.Cancelled:
            self._close()
            raise
        self._reading = False
        referee.disconnect(self)
        self._close_if_done()

    def is_abandoned(self) -> bool:
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def deliver(self, data: bytes) -> None:
        if self._backlog is not None:
            self._backlog += data
            if len(self._backlog) > self._allowed:
                self._close()
        elif (sent := self._send(data)) < len(data):
            self._backlog = bytearray(data[sent:])
            # One burst, such as a resume into many rooms, is never too much by itself.
            self._allowed = limits.UNSENT_BYTES + len(data)
            self._nursery.start_soon(self._drain)

    def hang_up(self) -> None:
        self._writing = False
        self._close_if_done()
        if self._socket.fileno() >= 0:
            clock = self._loop.clock
            clock.set(clock.now() + _LINGER, self._close)

    def _send(self, data: bytes | bytearray) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            # The reader still serves what the peer had sent, and then finds the end.
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            return len(data)

    async def _drain(self) -> None:
        with suppress(OSError, trio.ClosedResourceError):
            while self._backlog:
                await trio.lowlevel.wait_writable(self._socket)
                if self._backlog:
                    del self._backlog[: self._send(self._backlog)]
        self._backlog = None
        self._close_if_done()

    def _close_if_done(self) -> None:
        if self._writing or self._backlog:
            return
        if self._reading:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
        else:
            self._close()

    def _close(self) -> None:
        self._backlog = None
        if self._socket.fileno() >= 0:
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()
