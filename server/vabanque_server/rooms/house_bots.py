"""The keys by which house bots take their seats. They live in memory alone."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import Factory, define, field

from vabanque_protocol.errors import Code
from vabanque_protocol.wire.messages import Error

from ..clients.client import Client, Outbox

if TYPE_CHECKING:
    from .room import Room

NAMES = ("Argo", "Bolt", "Cog", "Dynamo", "Echo", "Fuse")
_DISMISSED = Error(Code.REPLACED, "This seat needs no house bot now.").encode()


@define(eq=False)
class BotToken:
    """Opens one seat and nothing else."""

    room: Room
    seat: int
    strategy: str
    token: str = field(default=Factory(lambda: secrets.token_hex(16)), repr=False)
    link: Client | None = None


class HouseBots:
    def __init__(self, outbox: Outbox) -> None:
        self.keys: dict[str, BotToken] = {}
        self.needed = False
        self.wake: Callable[[], None] = lambda: None
        self._outbox = outbox

    def expect_work(self) -> None:
        """Has the bot host started, which takes a moment, before its first turn."""
        self.needed = True
        self.wake()

    def staff(self, room: Room) -> None:
        """House bots are connected exactly while they have a seat in a game that is running."""
        for seat in room.seats:
            strategy = seat.bot if room.state == "playing" else None
            if strategy and not seat.key:
                seat.key = BotToken(room, seat.number, strategy)
                self.keys[seat.key.token] = seat.key
                self.expect_work()
            elif seat.key and not strategy:
                del self.keys[seat.key.token]
                if link := seat.key.link:
                    room.show_out(link)
                    self._outbox.send(link, _DISMISSED)
                    self._outbox.close(link)
                seat.key = None
