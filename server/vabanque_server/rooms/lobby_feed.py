"""This module pushes changes in the list of rooms to the clients that watch the lobby."""

import math
from collections.abc import Callable
from functools import partial

from attrs import define, field

from vabanque_protocol import limits
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import LobbyChange, Person, RoomList, encode_with_rooms

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.scheduler import Scheduler
from ..clock import Clock
from .listing import RoomListing


@define(eq=False)
class LobbyFeed:
    """The feed compares the list with what it last sent, and pushes the difference."""

    _listing: RoomListing
    _list_people: Callable[[], tuple[list[Person], int]]
    _clock: Clock
    _outbox: Outbox
    _scheduler: Scheduler
    _watchers: dict[str | None, set[Client]] = field(factory=dict, init=False)  # by address
    _people: tuple[list[Person], int] | None = field(default=None, init=False)
    _rooms: dict[str, bytes] = field(factory=dict, init=False)
    _total: int = field(default=0, init=False)
    _told_at: float = field(default=-math.inf, init=False)
    _is_due: bool = field(default=False, init=False)

    def add(self, client: Client, request_id: RequestId | None) -> None:
        """Subscribe a client, and reply with the list from which the next change will start."""
        if not self._watchers:
            self._rooms, self._total = self._listing.shown(), len(self._listing)
        self._watchers.setdefault(client.address, set()).add(client)
        reply = encode_with_rooms(RoomList([], self._total), self._rooms.values(), request_id)
        self._outbox.send(client, reply)
        if client.social:
            self._people = None
            self.note_change()

    def remove(self, client: Client) -> None:
        if clients := self._watchers.get(client.address):
            clients.discard(client)
            if not clients:
                del self._watchers[client.address]

    def note_change(self) -> None:
        if self._watchers and not self._is_due:
            self._is_due = True
            self._clock.call_at(self._told_at + limits.LOBBY_INTERVAL, self._publish)

    def _publish(self) -> None:
        self._is_due, self._told_at = False, self._clock.now()
        old, old_total = self._rooms, self._total
        self._rooms, self._total = self._listing.shown(), len(self._listing)
        changed = [packed for code, packed in self._rooms.items() if old.get(code) != packed]
        gone = [code for code in old if code not in self._rooms]
        old_people, self._people = self._people, self._list_people()
        change = LobbyChange([], gone, self._total)
        plain = social = b""
        if changed or gone or self._total != old_total:
            plain = social = encode_with_rooms(change, changed)
        if self._people != old_people:
            social = encode_with_rooms(LobbyChange([], gone, self._total, *self._people), changed)
        for address in self._watchers if social else ():
            self._scheduler.defer(address, partial(self._send, address, plain, social))

    def _send(self, address: str | None, plain: bytes, social: bytes) -> None:
        for client in self._watchers.get(address, ()):
            if data := social if client.social else plain:
                self._outbox.send(client, data)
