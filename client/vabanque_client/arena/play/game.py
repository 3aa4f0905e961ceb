"""This module plays one game on a worker's private server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import NamedTuple

import trio
from attrs import evolve

from vabanque_protocol.games.record import read_record
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.messages import GameOver, Joined, RecordReply, Update
from vabanque_protocol.wire.requests import Create, GetRecord

from ...net.errors import SessionError
from ...net.session import Offline, Session
from .job import Outcome, Task
from .relay import SeatAccess
from .seat import SeatSupervisor

_JOINING_TIME = 1.0  # a standing bot that is told its room may join it by itself


class ServerAccess(NamedTuple):
    """This class holds a worker's server address, and the password that admits only the relays."""

    address: Address
    password: str

    def session(self, name: str) -> Session:
        return Session(self.address, name, password=self.password)


async def play(task: Task, server: ServerAccess) -> Outcome:
    """Play a game, and end its entrants' processes. Raises `SessionError` if the server is lost."""
    labels = [entrant.label for entrant in task.job.entrants]
    async with open_seats(task, server, len(labels)) as (watcher, room, seats):
        async with trio.open_nursery() as nursery:
            for seat in seats:
                nursery.start_soon(seat.run)
            await _watch(watcher, seats)
            for seat in seats:
                seat.game_over()
        reply = await watcher.ask(GetRecord(room))
    assert isinstance(reply, RecordReply)
    record = read_record(reply.record)
    moves = [
        evolve(made, stand_in=True) if step in seats[made.seat].stand_in_steps else made
        for step, made in enumerate(record.moves)
    ]
    return Outcome(evolve(record, names=labels, moves=moves), [seat.conduct for seat in seats])


@asynccontextmanager
async def open_seats(
    task: Task, server: ServerAccess, players: int
) -> AsyncIterator[tuple[Session, str, list[SeatSupervisor]]]:
    """Create a room. Yield a session that watches it, its code, and a seat for each entrant."""
    job = task.job
    with closing(server.session("arena")) as watcher:
        await watcher.connect()
        create = Create(
            job.game, players, job.options, job.settings.turn_ms, sit=False, pausable=False
        )
        joined = await watcher.ask(create)
        assert isinstance(joined, Joined)
        seats = []
        for number, entrant in enumerate(job.entrants):
            with closing(server.session("entrant")) as player:
                await player.connect()
            join_after = _JOINING_TIME if "{room}" in " ".join(entrant.command) else 0.0
            access = SeatAccess(*server, joined.room, number, player.token, join_after)
            seats.append(SeatSupervisor(entrant, access, job.settings, task.confinement))
        yield watcher, joined.room, seats


async def _watch(watcher: Session, seats: list[SeatSupervisor]) -> None:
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
