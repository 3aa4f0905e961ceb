"""Everyone connected to one room, and how many of its events each has been told."""

from vabanque_protocol.wire.messages import Message
from vabanque_protocol.wire.pushes import Pushes, Receiver

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..quota import Usage


class Subscribers:
    """Owns the clients of one room. Those without a seat count among the server's `watchers`."""

    def __init__(self, outbox: Outbox, watchers: Usage) -> None:
        self.clients: dict[Client, Receiver] = {}
        self.watcher_names: dict[Client, str] = {}
        self._outbox = outbox
        self._watchers = watchers

    @property
    def has_people(self) -> bool:
        return any(client.bot_token is None for client in self.clients)

    def add(self, client: Client, seat: int | None, name: str) -> None:
        self.remove(client)
        self.clients[client] = Receiver(seat, client.updates)
        if seat is None:
            self._watchers.add(client.address)
            self.watcher_names[client] = name

    def remove(self, client: Client) -> None:
        subscriber = self.clients.pop(client, None)
        if subscriber and subscriber.seat is None:
            self._watchers.remove(client.address)
            del self.watcher_names[client]

    def tell(self, message: Message, only_social: bool = False) -> None:
        data = message.encode()
        for client in self.clients:
            if client.social or not only_social:
                self._outbox.send(client, data)

    def push(
        self, pushes: Pushes, ended: bool, ms_left: int | None, only: Client | None = None
    ) -> None:
        outbox = self._outbox
        if only:
            pushes.send({only: self.clients[only]}, ended, ms_left, outbox.send, outbox.send)
        else:
            pushes.send(self.clients, ended, ms_left, outbox.send, outbox.send_unhurried)
