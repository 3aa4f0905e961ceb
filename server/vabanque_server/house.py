"""The keys by which house bots take their seats. They live in memory alone."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import Factory, define, field

from .link import Link

if TYPE_CHECKING:
    from .room import Room

NAMES = ("Argo", "Bolt", "Cog", "Dynamo", "Echo", "Fuse")


@define(eq=False)
class HouseKey:
    """Opens one seat and nothing else."""

    room: Room
    seat: int
    strategy: str
    token: str = field(default=Factory(lambda: secrets.token_hex(16)), repr=False)
    link: Link | None = None


class House:
    def __init__(self) -> None:
        self.keys: dict[str, HouseKey] = {}
        self.needed = False
        self.wake: Callable[[], None] = lambda: None

    def expect_work(self) -> None:
        """Has the bot host started, which takes a moment, before its first turn."""
        self.needed = True
        self.wake()

    def hire(self, room: Room, seat: int, strategy: str) -> HouseKey:
        key = HouseKey(room, seat, strategy)
        self.keys[key.token] = key
        self.expect_work()
        return key

    def dismiss(self, key: HouseKey) -> None:
        del self.keys[key.token]
