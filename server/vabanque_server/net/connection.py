"""This module reads and writes one TCP socket."""

import socket
import ssl
from contextlib import suppress
from enum import Enum, auto

import trio
from attrs import frozen

from ..clients.client import Client
from ..clients.scheduler import Scheduler
from ..clients.unsent import UnsentBytes
from ..clock import Clock
from ..log import report_bug
from ..quota import CountQuota
from ..referee.dispatch import Referee
from .channel import Channel
from .site import Site
from .websocket_output import as_websocket_frame, splice_push

# With a frame of the greatest size, this bounds the input that one connection holds.
_READ_BYTES = 4096
# Closing with input unread resets the peer, which could lose our last error: so we drain first.
_LINGER = 2
# A download, or anything else that was sent before the end, gets this long to be read.
_DRAIN_TIME = 30
# How long a refusal waits for the peer's first byte, which says whether to encrypt it.
_FIRST_BYTE_TIME = 1


@frozen
class ConnectionServices:
    """These are the parts of the server that every connection uses."""

    referee: Referee
    scheduler: Scheduler
    clock: Clock
    unsent: UnsentBytes
    lingering: CountQuota
    tls: ssl.SSLContext
    site: Site | None  # None serves no HTTP
    nursery: trio.Nursery


class State(Enum):
    """These are the states of a socket, by which side has finished sending."""

    OPEN = auto()
    SERVER_DONE = auto()  # we send what is left, and discard input until the peer closes too
    PEER_DONE = auto()  # its last requests are still being answered
    BOTH_DONE = auto()  # the socket closes as soon as its backlog is sent


class Connection(Client):
    """A connection moves bytes between one socket and its `Channel`, and closes the socket.

    Output is written straight to the socket. Only what the socket does not take at once, the
    backlog, needs a task of its own.
    """

    __slots__ = (
        "_backlog",
        "_channel",
        "_is_lingering",
        "_is_queued",
        "_served",
        "_services",
        "_socket",
        "_state",
    )

    def __init__(
        self, sock: socket.socket, address: str | None, services: ConnectionServices
    ) -> None:
        super().__init__(address)
        self._socket = sock
        self._services = services
        self._channel = Channel(self.frames, services.tls, services.site, address is not None)
        self._state = State.OPEN
        self._backlog: bytearray | None = None
        self._is_queued = False  # with the scheduler; no more is read until that input is served
        self._is_lingering = False
        self._served: trio.Event | None = None

    async def serve(self) -> None:
        """Read from the socket until the peer is gone."""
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
        self._state = State.PEER_DONE if self._state is State.OPEN else State.BOTH_DONE
        self._stop_waiting()
        self._services.referee.disconnect(self)

    @property
    def is_encrypted(self) -> bool:
        return self._channel.tls is not None

    def work(self) -> bool:
        referee, channel = self._services.referee, self._channel
        if self.closed and not channel.is_settled:  # the channel needs our refusal, to word it
            channel.waiting, self.unsent = channel.waiting + b"".join(self.unsent), []
        if output := channel.parse():
            if channel.websocket:
                self.messages, self.transcode = channel.websocket, as_websocket_frame
                self.splice = splice_push
            self._write(output)
            self._close_if_done()
        if referee.serve_next(self):
            return True
        if not self.is_postponed:
            self._is_queued = False
            if self._served is not None:
                self._served.set()
            if channel.has_ended:
                referee.disconnect(self)
        return False

    def resume_requests(self) -> None:
        self._services.scheduler.submit(self)

    def poll(self) -> None:
        if not self._is_queued:
            try:  # noqa: SIM105 (`suppress` would double the cost)
                self._receive()
            except OSError:
                pass  # the reading task finds the end too

    def is_abandoned(self) -> bool:
        if self._channel.has_ended:
            return True
        try:
            return not self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def deliver(self, data: bytes) -> None:
        if output := self._channel.encode(data):
            self._write(output)

    def hang_up(self) -> None:
        self._state = State.SERVER_DONE if self._state is State.OPEN else State.BOTH_DONE
        clock, lingering = self._services.clock, self._services.lingering
        if self.deadline < clock.now():  # it has had its time for a first byte
            self._stop_waiting()
        else:
            self._close_if_done()
        if self._socket.fileno() < 0:
            return
        if lingering.allows(self.address):
            lingering.add(self.address)
            self._is_lingering = True
            clock.call_at(clock.now() + (_DRAIN_TIME if self._backlog else _LINGER), self._close)
            if self._channel.waiting:
                clock.call_at(clock.now() + _FIRST_BYTE_TIME, self._stop_waiting)
        else:
            self._stop_waiting()
            self._close()

    def drop(self) -> None:
        if self._served is not None:
            self._served.set()
        self._close()
        self._services.referee.disconnect(self)

    @property
    def _discards_input(self) -> bool:
        """Whether the client is closed, and no refusal still needs to learn how to be sent."""
        return self.closed and self._channel.is_settled

    async def _read(self) -> None:
        while self._socket.fileno() >= 0:
            await trio.lowlevel.wait_readable(self._socket)
            while self._is_queued and not self._discards_input:
                self._served = trio.Event()
                await self._served.wait()
                self._served = None
            if not self._receive():
                return

    def _receive(self) -> bool:
        """Read once, and queue the work on it. Return False at the end; raise `OSError`."""
        try:
            data = self._socket.recv(_READ_BYTES)
        except BlockingIOError:
            return True
        if not data:
            return False
        if self._discards_input:
            return True
        self._channel.feed(data)
        if not self._is_queued:
            self._is_queued = True
            self._services.scheduler.submit(self)
        return True

    def _stop_waiting(self) -> None:
        if output := self._channel.stop_waiting():
            self._write(output)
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
        if self._state in (State.OPEN, State.PEER_DONE) or self._backlog:
            return
        if self._state is State.SERVER_DONE and self._channel.waiting:
            return
        if farewell := self._channel.close():
            self._send(farewell)
        if self._state is State.SERVER_DONE:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
        else:
            self._close()

    def _close(self) -> None:
        self._forget_backlog()
        if self._is_lingering:
            self._is_lingering = False
            self._services.lingering.remove(self.address)
        if self._socket.fileno() >= 0:
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()
