"""This module tracks the connections that have not said `hello`, and picks which makes way."""

from collections import OrderedDict

from ..clients.client import Client

Address = str | None


class Newcomers:
    """This registry queues such connections by address. Each operation takes constant time."""

    def __init__(self) -> None:
        self._queues: dict[Address, OrderedDict[Client, None]] = {}
        # Entry n holds the addresses that have more than n connections, in the order they got them.
        self._levels: list[OrderedDict[Address, None]] = []

    def count(self, address: Address) -> int:
        return len(self._queues.get(address, ()))

    def add(self, client: Client) -> None:
        queue = self._queues.setdefault(client.address, OrderedDict())
        if len(queue) == len(self._levels):
            self._levels.append(OrderedDict())
        self._levels[len(queue)][client.address] = None
        queue[client] = None

    def discard(self, client: Client) -> None:
        queue = self._queues.get(client.address)
        if queue is None or client not in queue:
            return
        del queue[client]
        del self._levels[len(queue)][client.address]
        if not self._levels[-1]:
            self._levels.pop()
        if not queue:
            del self._queues[client.address]

    def oldest_at(self, address: Address) -> Client:
        return next(iter(self._queues[address]))

    def first_to_go(self) -> Client | None:
        """Return the oldest connection of the address that has most, if there is any."""
        return self.oldest_at(next(iter(self._levels[-1]))) if self._levels else None
