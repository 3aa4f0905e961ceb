"""Tells a room's subscribers who sits and who watches, without flooding them."""

import itertools

from vabanque_protocol import limits
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.messages import Notice, NoticeKind, RoomInfo, Watchers

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..rate_limit import Limiter
from .subscribers import Subscribers

_NOTICES: dict[NoticeKind, str] = {
    "left": "{name} has left. A house bot plays the seat to the end.",
    "stand_in": "{name} is away. A house bot stands in until they return.",
    "back": "{name} is back, and takes over from the house bot.",
    "freed": "{other} freed the seat of {name}.",
    "taken": "{name} takes over a freed seat.",
    "rematch": "{name} wants a rematch, in room {other}.",
}


class Announcer:
    """Owns what one room's subscribers were last told. Past a rate, changes wait and add up."""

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
        """A newcomer is told in any case."""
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
        """Only a rematch can be asked for in a loop, so only that has a rate."""
        if kind != "rematch" or self._limiter.spend((self._code, kind)):
            message = _NOTICES[kind].format(name=isolate(name), other=isolate(other))
            self._subscribers.tell(Notice(self._code, kind, seat, message))

    def _list_watchers(self) -> Watchers:
        names = self._subscribers.watcher_names.values()
        return Watchers(
            self._code, list(itertools.islice(names, limits.WATCHERS_NAMED)), len(names)
        )
