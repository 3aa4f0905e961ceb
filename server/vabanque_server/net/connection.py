"""One TCP connection. Output goes straight to the socket; only a backlog gets a task."""

import socket
from contextlib import suppress

import trio
from attrs import frozen

from ..clients.client import Client
from ..clients.scheduler import Scheduler
from ..clients.unsent import UnsentBytes
from ..clock import Clock
from ..log import report_bug
from ..quota import Usage
from ..referee.dispatch import Referee

# With a frame of the greatest size, this bounds the input that one connection holds.
_READ_BYTES = 4096
# Closing with input unread resets the peer, which could lose our last error: so we drain first.
_LINGER = 2


@frozen
class ConnectionServices:
    """Owns nothing: it hands a connection the parts of the server that a connection uses."""

    referee: Referee
    scheduler: Scheduler
    clock: Clock
    unsent: UnsentBytes
    lingering: Usage
    nursery: trio.Nursery


class Connection(Client):
    """Owns one socket, and the output that it has not yet taken."""

    __slots__ = (
        "_backlog",
        "_lingers",
        "_queued",
        "_reading",
        "_served",
        "_services",
        "_socket",
        "_writing",
    )

    def __init__(
        self, sock: socket.socket, address: str | None, services: ConnectionServices
    ) -> None:
        super().__init__(address)
        self._socket = sock
        self._services = services
        self._backlog: bytearray | None = None
        self._reading = self._writing = True
        self._queued = self._lingers = False
        self._served: trio.Event | None = None

    async def serve(self) -> None:
        """Runs until the peer is gone. The connection closes its own socket."""
        try:
            self._services.referee.connect(self)
            await self._read()
        except (OSError, trio.ClosedResourceError):
            self._close()
        except trio.Cancelled:
            self._close()
            raise
        except Exception as error:
            report_bug(error, "a connection")
            self._close()
        self._reading = False
        self._services.referee.disconnect(self)
        self._close_if_done()

    def work(self) -> bool:
        self._queued = self._services.referee.serve_next(self)
        if not self._queued and self._served is not None:
            self._served.set()
        return self._queued

    def is_abandoned(self) -> bool:
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def deliver(self, data: bytes) -> None:
        if self._backlog is not None:
            self._backlog += data
        elif (sent := self._send(data)) < len(data):
            self._backlog = bytearray(data[sent:])
            self._services.nursery.start_soon(self._drain)
        else:
            return
        self._services.unsent.grow(self, len(self._backlog))

    def hang_up(self) -> None:
        self._writing = False
        self._close_if_done()
        if self._socket.fileno() < 0:
            return
        clock, lingering = self._services.clock, self._services.lingering
        if lingering.allows(self.address):
            lingering.add(self.address)
            self._lingers = True
            clock.set(clock.now() + _LINGER, self._close)
        else:
            self._close()

    def drop(self) -> None:
        self._close()
        self._services.referee.disconnect(self)

    async def _read(self) -> None:
        sock, submit = self._socket, self._services.scheduler.submit
        while sock.fileno() >= 0:
            await trio.lowlevel.wait_readable(sock)
            if self._queued:  # no more is read until what came before is served
                self._served = trio.Event()
                await self._served.wait()
                self._served = None
            try:
                data = sock.recv(_READ_BYTES)
            except BlockingIOError:
                continue
            if not data:
                return
            if not self.closed:
                self.frames.feed(data)
                self._queued = True
                submit(self)
            del data  # or an idle connection would keep it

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
                    self._services.unsent.note(self, len(self._backlog))
        self._forget_backlog()
        self._close_if_done()

    def _forget_backlog(self) -> None:
        if self._backlog:
            self._services.unsent.note(self, 0)
        self._backlog = None

    def _close_if_done(self) -> None:
        if self._writing or self._backlog:
            return
        if self._reading:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
        else:
            self._close()

    def _close(self) -> None:
        self._forget_backlog()
        if self._lingers:
            self._lingers = False
            self._services.lingering.remove(self.address)
        if self._socket.fileno() >= 0:
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()
