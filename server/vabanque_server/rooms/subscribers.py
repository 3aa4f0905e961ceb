"""This module sends messages to all the clients in one room."""

import itertools

from attrs import field, frozen

from vabanque_protocol import limits
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.messages import Message, Notice, NoticeKind, RoomInfo, Watchers
from vabanque_protocol.wire.pushes import Pushes, Receiver

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..quota import CountQuota
from ..rate_limit import Limiter

_NOTICES: dict[NoticeKind, str] = {
    "left": "{name} has left. A house bot plays the seat to the end.",
    "stand_in": "{name} is away. A house bot stands in until they return.",
    "back": "{name} is back, and takes over from the house bot.",
    "freed": "{other} freed the seat of {name}.",
    "taken": "{name} takes over a freed seat.",
    "rematch": "{name} wants a rematch, in room {other}.",
    "paused": "{name} has paused the game. {other} may go on with it.",
    "resumed": "The pause is over.",
}


@frozen
class Subscribers:
    """The subscribers are the clients in one room, with a seat or as watchers."""

    _outbox: Outbox
    _watchers: CountQuota
    clients: dict[Client, Receiver] = field(factory=dict, init=False)
    watcher_names: dict[Client, str] = field(factory=dict, init=False)

    @property
    def has_people(self) -> bool:
        return any(client.player_id is not None for client in self.clients)

    def add(self, client: Client, seat: int | None, name: str) -> None:
        self.remove(client)
        self.clients[client] = Receiver(seat, client.updates, client.splice)
        if seat is None:
            self._watchers.add(client.address)
            if not client.is_screen:
                self.watcher_names[client] = name

    def remove(self, client: Client) -> None:
        subscriber = self.clients.pop(client, None)
        if subscriber and subscriber.seat is None:
            self._watchers.remove(client.address)
            self.watcher_names.pop(client, None)

    def tell(self, message: Message, only_social: bool = False) -> None:
        data = message.encode()
        for client in self.clients:
            if client.social or not only_social:
                self._outbox.send(client, data)

    def push(
        self, pushes: Pushes, ended: bool, ms_left: int | None, only: Client | None = None
    ) -> None:
        """Send the current position to every subscriber, or to `only` one."""
        outbox = self._outbox
        if only:
            pushes.send({only: self.clients[only]}, ended, ms_left, outbox.send, outbox.send)
        else:
            pushes.send(self.clients, ended, ms_left, outbox.send, outbox.send_batched)


class Announcer:
    """The announcer tells a room who sits and who watches. Too many changes are merged."""

    def __init__(
        self, code: str, subscribers: Subscribers, outbox: Outbox, limiter: Limiter
    ) -> None:
        self.is_behind = False
        self._code = code
        self._subscribers = subscribers
        self._outbox = outbox
        self._limiter = limiter
        self._info: RoomInfo | None = None
        self._watchers: Watchers | None = self._list_watchers()

    def announce(self, info: RoomInfo, urgent: bool, newcomer: Client | None) -> None:
        """Push the seats and watchers if they have changed. A newcomer always gets them."""
        if info != self._info and (urgent or self._limiter.spend((self._code, "seats"))):
            self._subscribers.tell(info)
            self._info = info
        else:
            if newcomer:
                self._outbox.send(newcomer, info.encode())
            if info != self._info:
                self._info = None
        watchers = self._list_watchers()
        if watchers != self._watchers and self._limiter.spend((self._code, "watchers")):
            self._subscribers.tell(watchers, only_social=True)
            self._watchers = watchers
        else:
            if newcomer and newcomer.social and watchers.total:
                self._outbox.send(newcomer, watchers.encode())
            if watchers != self._watchers:
                self._watchers = None
        self.is_behind = self._info is None or self._watchers is None

    def notice(self, kind: NoticeKind, seat: int, name: str, other: str = "") -> None:
        """Push a notice. Only rematches are rate-limited, since only they can be repeated."""
        if kind != "rematch" or self._limiter.spend((self._code, kind)):
            message = _NOTICES[kind].format(name=isolate(name), other=isolate(other))
            rematch = other if kind == "rematch" else None
            self._subscribers.tell(Notice(self._code, kind, seat, message, rematch))

    def _list_watchers(self) -> Watchers:
        names = self._subscribers.watcher_names.values()
        return Watchers(
            self._code, list(itertools.islice(names, limits.WATCHERS_NAMED)), len(names)
        )
