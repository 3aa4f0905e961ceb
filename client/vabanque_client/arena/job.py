"""One game of the arena: a job that any `concurrent.futures.Executor` can run."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import trio
from attrs import evolve, frozen

from vabanque_protocol.games.base import Options
from vabanque_protocol.games.record import Record, read_record
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.messages import GameOver, Joined, RecordReply, Update
from vabanque_protocol.wire.requests import Create, GetRecord

from ..net.errors import SessionError
from ..net.local_server import PRIVATE, LocalServer
from ..net.session import Offline, Session
from .conduct import Conduct
from .entrants import Entrant
from .relay import Ticket
from .seat import JobSettings, Seat


@frozen
class Job:
    """All that a worker needs to play one game."""

    game: str
    options: Options
    entrants: list[Entrant]  # by seat
    settings: JobSettings
    server: Address | None = None  # none on another machine, where the job starts its own


@frozen
class Outcome:
    """What a job gives back: the game's record, and each seat's conduct."""

    record: Record
    conduct: list[Conduct]

    @property
    def shares(self) -> list[float]:
        """Each seat's part of the win, which goes to the best of those not disqualified."""
        scores = [
            -1 if conduct.disqualified else score
            for score, conduct in zip(self.record.scores, self.conduct, strict=True)
        ]
        best = max(scores)
        if best < 0:
            return [0.0] * len(scores)
        return [1 / scores.count(best) if score == best else 0.0 for score in scores]


@contextmanager
def private_server() -> Iterator[LocalServer]:
    with tempfile.TemporaryDirectory(prefix="vabanque-arena-") as data:
        server = LocalServer(Path(data), *PRIVATE)
        try:
            yield server
        finally:
            server.stop()


def play_job(job: Job) -> Outcome:
    """Raises `SessionError` if the server goes away. No entrant's process outlives it."""
    if job.server is None:
        with private_server() as server:
            return play_job(evolve(job, server=server.address))
    try:
        return trio.run(_play, job, job.server)
    except* SessionError:
        raise SessionError("The arena's server has stopped.") from None


async def _play(job: Job, server: Address) -> Outcome:
    # The room is locked, so that only a relay can take a seat in it.
    password, players = secrets.token_hex(8), len(job.entrants)
    with closing(Session(server, "arena")) as watcher:
        await watcher.connect()
        create = Create(job.game, players, job.options, job.settings.turn_ms, password, sit=False)
        joined = await watcher.ask(create)
        assert isinstance(joined, Joined)
        seats = []
        for number, entrant in enumerate(job.entrants):
            with closing(Session(server, "entrant")) as player:
                await player.connect()
            ticket = Ticket(server, joined.room, password, number, player.token)
            seats.append(Seat(entrant, ticket, job.settings))
        async with trio.open_nursery() as nursery:
            for seat in seats:
                nursery.start_soon(seat.run)
            await _watch(watcher, seats)
            for seat in seats:
                seat.game_over()
        reply = await watcher.ask(GetRecord(joined.room))
    assert isinstance(reply, RecordReply)
    record = evolve(read_record(reply.record), names=[entrant.label for entrant in job.entrants])
    return Outcome(record, [seat.conduct for seat in seats])


async def _watch(watcher: Session, seats: list[Seat]) -> None:
    movers: list[int] = []
    while True:
        news = await watcher.receive()
        if isinstance(news, Offline):
            raise SessionError(news.reason)
        if isinstance(news, Update | GameOver):
            late = [event["seat"] for event in news.events if event["kind"] == "timeout"]
            for mover in movers:
                seats[mover].moved(late=mover in late)
            if isinstance(news, GameOver):
                return
            movers = news.to_move
