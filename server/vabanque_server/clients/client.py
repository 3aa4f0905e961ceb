"""A connection as the referee knows it, and the outbox that holds output until it is stored."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from vabanque_protocol.wire.framing import FrameReader

if TYPE_CHECKING:
    from ..rooms.house_bots import BotToken
    from ..rooms.room import Room
    from .players import Player


class Client(ABC):
    __slots__ = (
        *("address", "closed", "due", "ended_room", "frames", "held"),
        *("key", "last_sent", "player", "rooms", "updates"),
    )

    def __init__(self, address: str | None) -> None:
        self.address = address  # None on loopback, which has no limits per address
        self.frames = FrameReader()
        self.player: Player | None = None
        self.key: BotToken | None = None  # set in place of `player` for a house bot
        self.updates = True
        self.rooms: dict[str, Room] = {}
        self.ended_room: Room | None = None  # the one of `rooms` kept for chat after its end
        self.held: list[bytes] = []
        self.last_sent = 0.0
        self.due = math.inf  # when the hello, or the frame under way, must be here
        self.closed = False

    @property
    def greeted(self) -> bool:
        return self.player is not None or self.key is not None

    def is_abandoned(self) -> bool:
        """Whether the peer is known to have hung up behind what it sent."""
        return False

    @abstractmethod
    def deliver(self, data: bytes) -> None:
        """Sends without waiting."""

    @abstractmethod
    def hang_up(self) -> None:
        """Closes after what was delivered."""


class Outbox:
    """Nothing reaches a link but through `release`, which follows the store's commit."""

    def __init__(self) -> None:
        self.wake: Callable[[], None] = lambda: None
        self._links: list[Client] = []
        self._afterwards: list[Callable[[], None]] = []

    def send(self, link: Client, data: bytes) -> None:
        if link.closed:
            return
        if not link.held:
            if not self._links:
                self.wake()
            self._links.append(link)
        link.held.append(data)

    def close(self, link: Client) -> None:
        if not link.closed:
            link.closed = True
            self.once_stored(link.hang_up)

    def once_stored(self, action: Callable[[], None]) -> None:
        self._afterwards.append(action)
        self.wake()

    def release(self, now: float) -> None:
        links, self._links = self._links, []
        actions, self._afterwards = self._afterwards, []
        for link in links:
            data = b"".join(link.held)
            link.held.clear()
            link.last_sent = now
            link.deliver(data)
        for action in actions:
            action()
