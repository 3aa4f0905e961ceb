"""Output waits here until what it tells of is stored."""

from collections.abc import Callable

from ..log import report_bug
from .client import Client


class Outbox:
    """Owns all that waits for the next commit. Nothing reaches a client but through `release`."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.wake = wake  # asks for a commit, and then a release
        self.waiting: list[Client] = []  # those with held output
        self._afterwards: list[Callable[[], None]] = []

    def send(self, client: Client, data: bytes) -> None:
        if client.closed:
            return
        if not client.held:
            if not self.waiting:
                self.wake()
            self.waiting.append(client)
        client.held.append(data)

    def close(self, client: Client) -> None:
        if not client.closed:
            client.closed = True
            self.once_stored(client.hang_up)

    def once_stored(self, action: Callable[[], None]) -> None:
        if not self._afterwards:
            self.wake()
        self._afterwards.append(action)

    def release(self, now: float) -> None:
        clients, self.waiting = self.waiting, []
        actions, self._afterwards = self._afterwards, []
        for client in clients:
            data = b"".join(client.held)
            client.held.clear()
            client.last_sent = now
            try:
                client.deliver(data)
            except Exception as error:
                report_bug(error, "sending")
                client.drop()
        for action in actions:
            try:
                action()
            except Exception as error:
                report_bug(error, "the work after a commit")
