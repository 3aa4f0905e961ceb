"""A connection as the referee knows it."""

import math
from abc import ABC, abstractmethod

from vabanque_protocol.wire.framing import FrameReader


class Client(ABC):
    """Owns one connection's unread frames and held output. It names its player and rooms by id."""

    __slots__ = (
        "address",
        "bot_token",
        "closed",
        "due",
        "ended_room",
        "frames",
        "hashed",
        "held",
        "is_host",
        "is_postponed",
        "last_cost",
        "last_sent",
        "player_id",
        "rooms",
        "social",
        "updates",
        "used",
        "was_served",
    )

    def __init__(self, address: str | None) -> None:
        self.address = address  # who pays for it; None on loopback
        self.frames = FrameReader()
        self.player_id: str | None = None
        self.bot_token: str | None = None  # in place of `player_id`, for a house bot
        self.is_host = False
        self.updates = True
        self.social = False  # whether it has asked for lobby chat and the like
        self.rooms: set[str] = set()  # the codes of those that it is subscribed to
        self.ended_room: str | None = None  # the one of `rooms` kept for chat after its end
        self.held: list[bytes] = []
        self.last_sent = 0.0
        self.due = math.inf  # when the hello, or the frame under way, must be here
        self.closed = False
        self.is_postponed = False  # a request waits for slow work, and the later ones behind it
        self.hashed: str | None = None  # the password hash that it waited for
        self.was_served = False
        self.used = self.last_cost = 0.0  # the scheduler's measures of the time that it takes

    @property
    def greeted(self) -> bool:
        return self.player_id is not None or self.bot_token is not None or self.is_host

    @property
    def is_encrypted(self) -> bool:
        return False

    def poll(self) -> None:  # noqa: B027
        """Takes in what has come, without waiting to be told of it."""

    def is_abandoned(self) -> bool:
        """Whether the peer is known to have hung up behind what it sent."""
        return False

    @abstractmethod
    def work(self) -> bool:
        """Has one of its requests served. True if more may be waiting."""

    @abstractmethod
    def go_on(self) -> None:
        """Its postponed request is served: has those behind it served too."""

    @abstractmethod
    def deliver(self, data: bytes) -> None:
        """Sends without waiting."""

    @abstractmethod
    def hang_up(self) -> None:
        """Closes after what was delivered."""

    @abstractmethod
    def drop(self) -> None:
        """Closes at once, and leaves the referee."""
