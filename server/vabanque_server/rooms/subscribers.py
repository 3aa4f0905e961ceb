"""Everyone connected to one room, and how many of its events each has been told."""

from attrs import define

from vabanque_protocol.wire.messages import Message
from vabanque_protocol.wire.pushes import Pushes

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..quota import Usage


@define
class Subscriber:
    """One client's place in a room: its seat, if any, and how many events it has."""

    seat: int | None
    told: int = 0


class Subscribers:
    """Owns the clients of one room. Those without a seat count among the server's `watchers`."""

    def __init__(self, outbox: Outbox, watchers: Usage) -> None:
        self.clients: dict[Client, Subscriber] = {}
        self._outbox = outbox
        self._watchers = watchers

    @property
    def has_people(self) -> bool:
        return any(client.bot_token is None for client in self.clients)

    def add(self, client: Client, seat: int | None) -> None:
        self.remove(client)
        self.clients[client] = Subscriber(seat)
        if seat is None:
            self._watchers.add(client.address)

    def remove(self, client: Client) -> None:
        subscriber = self.clients.pop(client, None)
        if subscriber and subscriber.seat is None:
            self._watchers.remove(client.address)

    def tell(self, message: Message) -> None:
        data = message.encode()
        for client in self.clients:
            self._outbox.send(client, data)

    def push(self, pushes: Pushes, only: Client | None = None) -> None:
        """Sends the position that `pushes` was last prepared for."""
        send, frame, told = self._outbox.send, pushes.frame, pushes.event_count
        receivers = {only: self.clients[only]} if only else self.clients
        for client, subscriber in receivers.items():
            if client.updates or not pushes.is_update(subscriber.seat):
                send(client, frame(subscriber.seat, subscriber.told))
                subscriber.told = told
