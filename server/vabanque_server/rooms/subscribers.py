"""Everyone connected to one room, and how much of its story each has been told."""

from collections.abc import Iterable

from attrs import define

from vabanque_protocol.games.base import Event
from vabanque_protocol.wire.framing import pack
from vabanque_protocol.wire.messages import Message
from vabanque_protocol.wire.pushes import Pushes, events_entry

from ..clients.client import Client, Outbox


@define
class Subscriber:
    seat: int | None
    told: int = 0


class Subscribers:
    def __init__(self, outbox: Outbox) -> None:
        self.listeners: dict[Client, Subscriber] = {}
        self._outbox = outbox
        self._story: list[bytes] = []

    @property
    def has_people(self) -> bool:
        return any(link.key is None for link in self.listeners)

    def add_events(self, events: Iterable[Event]) -> None:
        self._story += map(pack, events)

    def tell(self, message: Message) -> None:
        data = message.encode()
        for link in self.listeners:
            self._outbox.send(link, data)

    def push(self, pushes: Pushes, only: Client | None = None) -> None:
        story, send = self._story, self._outbox.send
        start, events = -1, b""  # nearly everyone has been told as much as the one before
        for link, listener in [(only, self.listeners[only])] if only else self.listeners.items():
            if link.updates or not pushes.is_update(listener.seat):
                if listener.told != start:
                    start, events = listener.told, events_entry(story[listener.told :])
                send(link, pushes.frame(listener.seat, events))
                listener.told = len(story)
