"""This module defines the interface between the referee and a connection."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from vabanque_protocol.validation import Map
from vabanque_protocol.wire.framing import FrameReader
from vabanque_protocol.wire.pushes import Splice
from vabanque_protocol.wire.requests import Terms


class MessageReader(Protocol):
    """A message reader buffers a connection's input, in whichever framing that has."""

    @property
    def waiting(self) -> int:
        """How much has come and is not read yet; 0 for nothing."""

    def read(self) -> Map | None:
        """Return the next message, or None until one has come. Raises `Refusal`."""


class Client(ABC):
    """A client is one connection as the referee sees it, without its socket.

    It buffers incoming frames and outgoing ones. It refers to its player and its rooms by id.
    """

    __slots__ = (
        "address",
        "bot_token",
        "closed",
        "deadline",
        "ended_room",
        "frames",
        "hashed",
        "is_host",
        "is_postponed",
        "is_screen",
        "last_cost",
        "last_sent",
        "messages",
        "player_id",
        "prepared",
        "rooms",
        "social",
        "splice",
        "terms",
        "tournaments",
        "transcode",
        "unreadable",
        "unsent",
        "updates",
        "used",
        "was_served",
    )

    def __init__(self, address: str | None) -> None:
        self.address = address  # who pays for it; None on loopback
        self.frames = FrameReader()
        self.messages: MessageReader = self.frames
        # For a WebSocket: converts each frame as it is queued, at the cost of whoever caused it.
        self.transcode: Callable[[bytes], bytes] | None = None
        self.splice: Splice | None = None  # a quicker way to convert a live game's pushes
        self.player_id: str | None = None
        self.bot_token: str | None = None  # in place of `player_id`, for a house bot
        self.is_host = False
        self.is_screen = False  # it only watches, and is nobody
        self.tournaments = False  # whether it has asked for invitations to those
        self.terms: Terms | None = None  # of a standing bot
        self.updates = True
        self.social = False  # whether it has asked for lobby chat and the like
        self.rooms: set[str] = set()  # the codes of those that it is subscribed to
        self.ended_room: str | None = None  # the one of `rooms` kept for chat after its end
        self.unsent: list[bytes] = []
        self.last_sent = 0.0
        self.deadline = math.inf  # when the hello, or the frame under way, must be here
        self.closed = False
        self.is_postponed = False  # a request waits for slow work, and the later ones behind it
        self.hashed: str | None = None  # the password hash that it waited for
        self.unreadable: tuple[str, ...] = ()  # the games that its postponed request failed to read
        self.prepared: object = None  # whatever else it waited for
        self.was_served = False
        self.used = self.last_cost = 0.0  # the scheduler's measures of the time that it takes

    @property
    def greeted(self) -> bool:
        return (
            self.player_id is not None
            or self.bot_token is not None
            or self.is_host
            or self.is_screen
        )

    @property
    def is_websocket(self) -> bool:
        return self.transcode is not None

    @property
    def is_encrypted(self) -> bool:
        return False

    def poll(self) -> None:  # noqa: B027
        """Read any input that has arrived, without waiting for the event loop."""

    def is_abandoned(self) -> bool:
        """Tell whether the peer is known to have closed its end after what it sent."""
        return False

    @abstractmethod
    def work(self) -> bool:
        """Serve one request. Return true if more may be waiting."""

    @abstractmethod
    def resume_requests(self) -> None:
        """Resume queued requests after a postponed one."""

    @abstractmethod
    def deliver(self, data: bytes) -> None:
        """Send frames without blocking."""

    @abstractmethod
    def hang_up(self) -> None:
        """Close the connection once its output is sent."""

    @abstractmethod
    def drop(self) -> None:
        """Close the connection at once, and remove it from the referee."""
