"""This module is the greedy client of `fairness.py`: many connections, each following a script.

It must leave the CPU to the server. So it works in rounds with a rest between them, sends bytes
that were packed once, and tells frames apart by searching them, without unpacking.
"""

import selectors
import socket
import ssl
import struct
import time
from collections import Counter, deque
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import msgpack

from support.archive import Ended
from support.rig import TLS, Message

CONNECTIONS = 256
REST = 0.005  # seconds between rounds

T = TypeVar("T")
Steps = Generator[None, None, T]  # yields to wait for the next round
Script = Callable[["Line"], Steps[None]]  # when it returns, or is dropped, it starts anew

_LONGEST_TEXT = 64  # that a script waits for
_ID = "#"
_REPLY = msgpack.packb({"id": _ID})[1:]
_ERROR = msgpack.packb({"type": "error"})[1:]
_WELCOME = msgpack.packb({"type": "welcome"})[1:]
_TURN = msgpack.packb({"type": "turn"})[1:]


def frame(kind: str, **fields: object) -> bytes:
    body = msgpack.packb({"type": kind, "id": _ID, **fields})
    return len(body).to_bytes(4) + body


def accepted(replies: list[bytes]) -> list[Message]:
    return [msgpack.unpackb(reply) for reply in replies if _ERROR not in reply]


@dataclass
class Tally:
    """A tally counts what the greedy client sent, and how the server answered."""

    welcomed: int = 0
    sent: int = 0  # requests but `hello`, like `served`; or pieces of a broken handshake
    served: int = 0
    refused: Counter[str] = field(default_factory=Counter)
    dropped: int = 0
    received: int = 0  # bytes


@dataclass
class Crowd:
    """A crowd holds the state that all greedy connections share."""

    port: int
    source: str
    ended: list[Ended]
    tally: Tally = field(default_factory=Tally)
    preparing: bool = False  # while it opens the rooms that the script needs
    rooms: list[str] | None = None  # once the first connection has opened or found them
    token: str | None = None  # of the player who opened them
    codes: list[str] = field(default_factory=list)  # link codes that are not yet used


class Line:
    """A line is one greedy player, which follows a script over one connection at a time."""

    def __init__(self, crowd: Crowd, number: int, selector: selectors.BaseSelector) -> None:
        self.crowd = crowd
        self.number = number
        self.token: str | None = None
        self._selector = selector
        self._socket: socket.socket
        self._unread: bytes

    def encrypt(self) -> Steps[None]:
        """Switch to TLS. The handshake takes place as the first request is sent."""
        while not self._is_connected():  # or else `wrap_socket` would leave it plain
            yield
        self._selector.unregister(self._socket)
        self._socket = TLS.wrap_socket(self._socket, do_handshake_on_connect=False)
        self._selector.register(self._socket, selectors.EVENT_READ, self)

    def await_bytes(self) -> Steps[None]:
        """Wait for any bytes, such as an answer that is not a frame."""
        while not self._unread:
            yield

    def await_text(self, text: bytes) -> Steps[None]:
        """Wait for some text, on a line whose `has_frames` is False."""
        while text not in self._unread:
            yield
        self._unread = b""

    def hello(self, name: str = "Greedy", **fields: object) -> Steps[None]:
        """Say hello. A refusal raises `ConnectionRefusedError`, which restarts the script."""
        self._unsent += frame("hello", protocol=1, name=name, token=self.token, **fields)
        if not (welcomes := accepted((yield from self._replies_to(1)))):
            raise ConnectionRefusedError
        self.token = welcomes[0]["token"]

    def send(self, frames: list[bytes]) -> None:
        self._unsent += b"".join(frames)
        self.crowd.tally.sent += len(frames)

    def ask(self, frames: list[bytes]) -> Steps[list[bytes]]:
        """Send the frames all at once, and wait for their replies."""
        self.send(frames)
        return (yield from self._replies_to(len(frames)))

    def repeat(self, frames: list[bytes], depth: int = 200) -> Steps[None]:
        """Send the frames for ever, with about `depth` requests under way."""
        batch = frames * max(1, depth // max(1, len(frames)))
        while True:
            yield from self.ask(batch)

    def stop_reading(self) -> None:
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self._selector.unregister(self._socket)

    def open(self, script: Script) -> None:
        self.turns: deque[bytes] = deque(maxlen=256)
        self.has_frames = True
        self._replies: list[bytes] = []
        self._unsent = bytearray()
        self._unread = b""
        self._steps = script(self)
        self._socket = socket.socket()
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Closing resets, or else ports in TIME_WAIT would run out.
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self._socket.bind((self.crowd.source, 0))
        self._socket.connect_ex(("127.0.0.1", self.crowd.port))
        self._selector.register(self._socket, selectors.EVENT_READ, self)

    def close(self) -> None:
        with suppress(KeyError):
            self._selector.unregister(self._socket)
        self._socket.close()

    def advance(self, readable: bool) -> bool:
        """Run one round, and return False once the script or the connection has ended."""
        try:
            if readable:
                with suppress(ssl.SSLWantReadError):  # it was part of the handshake
                    self._read()
            next(self._steps)
            if self._unsent:
                del self._unsent[: self._socket.send(self._unsent)]
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            pass
        except StopIteration:
            return False
        except OSError:
            self.crowd.tally.dropped += 1
            return False
        return True

    def _is_connected(self) -> bool:
        try:
            self._socket.getpeername()
        except OSError:
            return False
        return True

    def _replies_to(self, count: int) -> Steps[list[bytes]]:
        yield  # even for none, so that no script can spin
        while len(self._replies) < count:
            yield
        replies, self._replies = self._replies, []
        return replies

    def _read(self) -> None:
        if not (data := self._socket.recv(2**20)):
            raise ConnectionResetError
        self.crowd.tally.received += len(data)
        if not self.has_frames:
            self._unread = self._unread[-_LONGEST_TEXT:] + data
            return
        data, start = self._unread + data, 0
        while (end := start + 4 + int.from_bytes(data[start : start + 4])) <= len(data):
            self._sort(data[start + 4 : end])
            start = end
        self._unread = data[start:]

    def _sort(self, body: bytes) -> None:
        tally, is_reply = self.crowd.tally, _REPLY in body
        if is_reply:
            self._replies.append(body)
        if _ERROR in body:
            tally.refused[msgpack.unpackb(body)["code"]] += 1
        elif is_reply and _WELCOME in body:
            tally.welcomed += 1
        elif is_reply:
            tally.served += 1
        elif _TURN in body:
            self.turns.append(body)


def rounds(crowd: Crowd, script: Script) -> Steps[None]:
    """Run the connections for ever, yielding after each round. Only exit closes the sockets."""
    with selectors.DefaultSelector() as selector:
        lines = [Line(crowd, number, selector) for number in range(CONNECTIONS)]
        for line in lines:
            line.open(script)
        while True:
            readable = {key.data for key, _ in selector.select(0)}
            for line in lines:
                if not line.advance(line in readable):
                    line.close()
                    line.open(script)
            time.sleep(REST)
            yield
