"""This module holds output back until what it reports has been stored."""

from collections.abc import Callable, Iterable

from vabanque_protocol import limits

from ..clock import Clock
from ..log import report_bug
from .client import Client

# From this many clients with an update at once, updates are held back and sent together.
_HOLD_BACK_FROM = 32


class Outbox:
    """The outbox holds output until the next commit, when `release` sends it.

    A system call for each frame is most of what sending costs. So on a busy server, frames that
    nobody has to answer wait a moment longer, and share a call with those that follow.
    """

    def __init__(self, clock: Clock, wake: Callable[[], None]) -> None:
        self.wake = wake  # asks for a commit, and then a release
        self.waiting: dict[Client, None] = {}  # those with output for the next release
        self._batched: dict[Client, None] = {}
        self._batched_until = 0.0
        self._clock = clock
        self._afterwards: list[Callable[[], None]] = []

    def send(self, client: Client, data: bytes) -> None:
        if not client.closed:
            if not self.waiting:
                self.wake()
            self.waiting[client] = None
            client.unsent.append(client.transcode(data) if client.transcode else data)

    def send_to_all(self, clients: Iterable[Client], data: bytes) -> None:
        """Queue one frame for many clients, and convert it only once for their WebSockets."""
        converted: dict[object, bytes] = {None: data}
        for client in clients:
            if client.transcode and client.transcode not in converted:
                converted[client.transcode] = client.transcode(data)
            if not client.closed:
                self.waiting[client] = None
                client.unsent.append(converted[client.transcode])
        self.wake()

    def send_batched(self, client: Client, data: bytes) -> None:
        """Queue a frame that may wait for others. The caller must ask for the commit."""
        if not client.closed:
            self._batched[client] = None
            client.unsent.append(client.transcode(data) if client.transcode else data)

    def close(self, client: Client) -> None:
        if not client.closed:
            client.closed = True
            self.waiting[client] = None
            self.after_commit(client.hang_up)

    def after_commit(self, action: Callable[[], None]) -> None:
        if not self._afterwards:
            self.wake()
        self._afterwards.append(action)

    def release(self) -> None:
        now = self._clock.now()
        clients, self.waiting = self.waiting, {}
        actions, self._afterwards = self._afterwards, []
        if self._batched and now >= self._batched_until:
            clients |= self._take_batched(now)
        for client in clients:
            if held := client.unsent:
                client.unsent, client.last_sent = [], now
                try:
                    client.deliver(b"".join(held))
                except Exception as error:
                    report_bug(error, "sending")
                    client.drop()
        for action in actions:
            try:
                action()
            except Exception as error:
                report_bug(error, "the work after a commit")

    def _take_batched(self, now: float) -> dict[Client, None]:
        due, self._batched = self._batched, {}
        if len(due) < _HOLD_BACK_FROM:
            return due
        was_busy = now < self._batched_until + limits.UPDATE_DELAY
        self._batched_until = now + limits.UPDATE_DELAY
        self._clock.call_at(self._batched_until, self.wake)
        if was_busy:
            # Who was sent something just now is likely to be again, and can wait once more.
            lately = now - limits.UPDATE_DELAY
            self._batched = {c: None for c in due if c.unsent and c.last_sent > lately}
        return {client: None for client in due if client not in self._batched}
