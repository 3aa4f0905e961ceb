"""Everyone connected to one room, and how many of its events each has been told."""

from collections.abc import Iterable

from attrs import define

from vabanque_protocol.games.base import Event
from vabanque_protocol.wire.framing import pack
from vabanque_protocol.wire.messages import Message
from vabanque_protocol.wire.pushes import Pushes, events_entry

from ..clients.client import Client
from ..clients.outbox import Outbox


@define
class Subscriber:
    """One client's place in a room: its seat, if any, and how many events it has."""

    seat: int | None
    told: int = 0


class Subscribers:
    """Owns the clients of one room, and the room's event history."""

    def __init__(self, outbox: Outbox) -> None:
        self.clients: dict[Client, Subscriber] = {}
        self._outbox = outbox
        self._history: list[bytes] = []

    @property
    def has_people(self) -> bool:
        return any(client.bot_token is None for client in self.clients)

    def add_events(self, events: Iterable[Event]) -> None:
        self._history += map(pack, events)

    def tell(self, message: Message) -> None:
        data = message.encode()
        for client in self.clients:
            self._outbox.send(client, data)

    def push(self, pushes: Pushes, only: Client | None = None) -> None:
        history, send = self._history, self._outbox.send
        receivers = {only: self.clients[only]} if only else self.clients
        start, events = -1, b""  # nearly everyone has been told as much as the one before
        for client, subscriber in receivers.items():
            if client.updates or not pushes.is_update(subscriber.seat):
                if subscriber.told != start:
                    start, events = subscriber.told, events_entry(history[subscriber.told :])
                send(client, pushes.frame(subscriber.seat, events))
                subscriber.told = len(history)
