"""One TCP connection. Output goes straight to the socket; only a backlog gets a task."""

import socket
import ssl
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
from .tls import FIRST_BYTE, Tls

# With a frame of the greatest size, this bounds the input that one connection holds.
_READ_BYTES = 4096
# Closing with input unread resets the peer, which could lose our last error: so we drain first.
_LINGER = 2
# How long a refusal waits for the peer's first byte, which says whether to encrypt it.
_FIRST_BYTE_TIME = 1


@frozen
class ConnectionServices:
    """Owns nothing: it hands a connection the parts of the server that a connection uses."""

    referee: Referee
    scheduler: Scheduler
    clock: Clock
    unsent: UnsentBytes
    lingering: Usage
    tls: ssl.SSLContext
    nursery: trio.Nursery


class Connection(Client):
    """Owns one socket, its TLS session if any, and the output that it has not yet taken."""

    __slots__ = (
        "_backlog",
        "_early",
        "_lingers",
        "_queued",
        "_reading",
        "_served",
        "_services",
        "_socket",
        "_tls",
        "_writing",
    )

    def __init__(
        self, sock: socket.socket, address: str | None, services: ConnectionServices
    ) -> None:
        super().__init__(address)
        self._socket = sock
        self._services = services
        self._backlog: bytearray | None = None
        self._tls: Tls | None = None
        # Output from before we know how to send it. None once we do.
        self._early: bytes | None = b""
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
        self._assume_plain()
        self._services.referee.disconnect(self)
        self._close_if_done()

    @property
    def is_encrypted(self) -> bool:
        return self._tls is not None

    def work(self) -> bool:
        tls, referee = self._tls, self._services.referee
        if tls and tls.has_input:
            self._decrypt(tls)
        if referee.serve_next(self):
            return True
        if not self.is_postponed:
            self._queued = False
            if self._served is not None:
                self._served.set()
            if tls and tls.ended:
                referee.disconnect(self)
        return False

    def go_on(self) -> None:
        self._services.scheduler.submit(self)

    def poll(self) -> None:
        if not self._queued:
            try:  # noqa: SIM105 (`suppress` would double the cost)
                self._receive()
            except OSError:
                pass  # its task finds the end too

    def is_abandoned(self) -> bool:
        if self._tls and self._tls.ended:
            return True
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def deliver(self, data: bytes) -> None:
        if self._early is not None:
            self._early += data
        else:
            self._write(self._tls.encrypt(data) if self._tls else data)

    def hang_up(self) -> None:
        self._writing = False
        if self.due < self._services.clock.now():  # it has had its time for a first byte
            self._assume_plain()
        self._close_if_done()
        if self._socket.fileno() < 0:
            return
        clock, lingering = self._services.clock, self._services.lingering
        if lingering.allows(self.address):
            lingering.add(self.address)
            self._lingers = True
            clock.set(clock.now() + _LINGER, self._close)
            if self._early:
                clock.set(clock.now() + _FIRST_BYTE_TIME, self._assume_plain)
        else:
            self._assume_plain()
            self._close()

    def drop(self) -> None:
        if self._served is not None:
            self._served.set()
        self._close()
        self._services.referee.disconnect(self)

    async def _read(self) -> None:
        while self._socket.fileno() >= 0:
            await trio.lowlevel.wait_readable(self._socket)
            while self._queued and not self.closed:  # no more is read until that is served
                self._served = trio.Event()
                await self._served.wait()
                self._served = None
            if not self._receive():
                return

    def _receive(self) -> bool:
        """Queues what has come. False at the end of the input. Raises `OSError`."""
        try:
            data = self._socket.recv(_READ_BYTES)
        except BlockingIOError:
            return True
        if not data:
            return False
        if self._early is not None and self._tls is None:
            if data[0] == FIRST_BYTE:
                self._tls = Tls(self._services.tls)
            else:
                self._assume_plain()
        # Even a refusal needs the handshake.
        if not self.closed or self._early is not None:
            (self._tls or self.frames).feed(data)
            if not self._queued:
                self._queued = True
                self._services.scheduler.submit(self)
        return True

    def _decrypt(self, tls: Tls) -> None:
        self.frames.feed(tls.decrypt())
        if output := tls.take_output():
            self._write(output)
        if self._early is not None and (tls.ready or tls.ended):
            self._send_early()

    def _assume_plain(self) -> None:
        if self._early is not None and self._tls is None:
            self._send_early()

    def _send_early(self) -> None:
        early, self._early = self._early, None
        if early:
            self.deliver(early)
        self._close_if_done()

    def _write(self, data: bytes) -> None:
        if self._backlog is not None:
            self._backlog += data
        elif (sent := self._send(data)) < len(data):
            self._backlog = bytearray(data[sent:])
            self._services.nursery.start_soon(self._drain)
        else:
            return
        self._services.unsent.grow(self, len(self._backlog))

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
        if self._writing or self._backlog or (self._early and self._reading):
            return
        if self._tls:
            self._tls.close()
            if alert := self._tls.take_output():
                self._send(alert)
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
