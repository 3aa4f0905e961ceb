"""Output waits here until what it tells of is stored."""

from collections.abc import Callable

from .client import Client


class Outbox:
    """Owns all that waits for the next commit. Nothing reaches a client but through `release`."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.wake = wake  # asks for a commit, and then a release
        self._clients: list[Client] = []
        self._afterwards: list[Callable[[], None]] = []

    def send(self, client: Client, data: bytes) -> None:
        if client.closed:
            return
        if not client.held:
            if not self._clients:
                self.wake()
            self._clients.append(client)
        client.held.append(data)

    def close(self, client: Client) -> None:
        if not client.closed:
            client.closed = True
            self.once_stored(client.hang_up)

    def once_stored(self, action: Callable[[], None]) -> None:
        self._afterwards.append(action)
        self.wake()

    def release(self, now: float) -> None:
        clients, self._clients = self._clients, []
        actions, self._afterwards = self._afterwards, []
        for client in clients:
            data = b"".join(client.held)
            client.held.clear()
            client.last_sent = now
            client.deliver(data)
        for action in actions:
            action()
