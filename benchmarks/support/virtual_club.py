"""This module runs the real referee in virtual time, with clients that need no sockets."""

from pathlib import Path
from random import Random
from typing import Any

from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_server.app import App
from vabanque_server.clients.client import Client
from vabanque_server.clock import Clock
from vabanque_server.identity import own_identity
from vabanque_server.settings import Settings
from vabanque_server.storage.store import Store


class VirtualClub:
    """A virtual club is a seeded server whose time passes only in `wait`."""

    def __init__(self, data: Path, rng: Random) -> None:
        self.time = 1_800_000_000.0
        self.store = Store(data)
        self.clock = Clock(lambda: self.time, lambda: self.time)
        self.app = App(self.store, self.clock, Settings(keep_days=1), own_identity(self.store), rng)

    def flush(self) -> None:
        while self.app.scheduler.has_work:
            self.app.scheduler.run_round()
        self.app.referee.flush()
        self.app.referee.flush()  # what the first one set off

    def wait(self, seconds: float) -> None:
        self.flush()
        end = self.time + seconds
        while self.time < end:
            self.time = min(end, self.time + max(self.clock.until_next(), 0.001))
            self.app.referee.queue_alarms()
            self.app.referee.sweep()
            self.flush()


class Visitor(Client):
    """A visitor is one connection to a virtual club."""

    def __init__(self, club: VirtualClub, name: str, token: str | None = None) -> None:
        super().__init__(None)
        self._club = club
        self._inbox: list[bytes] = []
        club.app.referee.connect(self)
        self.token: str = self.ask("hello", protocol=1, name=name, token=token).get("token", "")

    def deliver(self, data: bytes) -> None:
        self._inbox.append(data)

    def work(self) -> bool:
        return self._club.app.referee.serve_next(self)

    def resume_requests(self) -> None:
        while self.work():
            pass

    def hang_up(self) -> None:
        """Do nothing, since there is no socket to close."""

    def drop(self) -> None:
        self._club.app.referee.disconnect(self)

    def send(self, kind: str, **fields: object) -> None:
        self.frames.feed(frame({"type": kind, **fields}))
        self.resume_requests()

    def ask(self, kind: str, **fields: object) -> dict[str, Any]:
        """Return the reply to a request, or raise `RuntimeError` if it is refused."""
        self._club.flush()
        self._inbox.clear()
        self.send(kind, id=1, **fields)
        self._club.flush()
        reader = FrameReader.for_client()
        reader.feed(b"".join(self._inbox))
        reply = next(message for message in iter(reader.read, None) if "id" in message)
        if reply["type"] == "error":
            raise RuntimeError(f"`{kind}` was refused: {reply['message']}")
        return reply
