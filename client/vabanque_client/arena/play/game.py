"""One game of the arena: a job that any `concurrent.futures.Executor` can run."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import trio
from attrs import evolve

from vabanque_protocol.games.record import read_record
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.messages import GameOver, Joined, RecordReply, Update
from vabanque_protocol.wire.requests import Create, GetRecord

from ...bots import loading
from ...net.errors import SessionError
from ...net.local_server import PRIVATE, LocalServer
from ...net.session import Offline, Session
from .conduct import Conduct
from .job import Entrant, Job, JobSettings, LoadProblem, Outcome, ProblemKind
from .launcher import PYTHON, run_program
from .relay import Ticket
from .seat import Seat


@contextmanager
def private_server() -> Iterator[LocalServer]:
    with tempfile.TemporaryDirectory(prefix="vabanque-arena-") as data:
        server = LocalServer(Path(data), *PRIVATE)
        try:
            yield server
        finally:
            server.stop()


def play_job(job: Job, server: Address | None = None) -> Outcome:
    """Raises `SessionError` if the server goes away. No entrant's process outlives it."""
    if server is None:
        with private_server() as own:
            return play_job(job, own.address)
    try:
        return trio.run(_play, job, server)
    except* SessionError:
        raise SessionError("The arena's server has stopped.") from None


def load_problem(entrant: Entrant, settings: JobSettings) -> LoadProblem | None:
    return trio.run(_load, entrant, settings) if entrant.file else None


async def _load(entrant: Entrant, settings: JobSettings) -> LoadProblem | None:
    conduct = Conduct()
    command = [*PYTHON, loading.__name__, str(entrant.file), entrant.class_name or ""]
    with trio.move_on_after(settings.start_ms / 1000):
        status = await run_program(command, conduct, entrant.folder)
        if status == loading.NOT_FOUND:
            kind = ProblemKind.MISTYPED if entrant.class_name else ProblemKind.CANNOT_LOAD
            return LoadProblem(kind, conduct.error_output.rpartition("\n")[2])
        return LoadProblem(ProblemKind.CANNOT_LOAD, conduct.error_output) if status else None
    late = f"It did not load within {settings.start_ms} ms (--start-ms)."
    return LoadProblem(ProblemKind.CANNOT_LOAD, late)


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
