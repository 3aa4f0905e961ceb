"""This module is the server's child process that plays every house seat.

Standard input brings one JSON line with the server's address and password, then one for each
seat, with its token, its strategy and the address that pays for it. Each seat is an ordinary
connection. Standard output takes the heartbeats.
"""

import json
import logging
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from typing import Any

import trio
from attrs import define

from vabanque_protocol.wire.address import Address
from vabanque_system.parent_pipe import take_from_stdin

from ..net.errors import SessionError
from ..net.session import Session
from .online.runner import BotRunner
from .online.scheduler import TurnScheduler
from .strategies.budget import Budget

log = logging.getLogger(__name__)

_HEARTBEAT = 1.0
_NICENESS = 10


@define(eq=False)
class _Heartbeat(trio.abc.Instrument):
    """A heartbeat tells the server that the event loop and the thinking thread make progress.

    It is not a task, since with thousands of busy seats a task may wait seconds for its turn.
    """

    _scheduler: TurnScheduler
    _due: float = 0.0
    _last_call: object = None

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + _HEARTBEAT
        before, self._last_call = self._last_call, self._scheduler.current_call
        if before is None or before is not self._last_call:
            with suppress(OSError):  # the server is gone, as standard input will show
                os.write(1, b".")

    async def keep_loop_turning(self) -> None:
        while True:  # noqa: ASYNC110
            await trio.sleep(_HEARTBEAT / 4)


async def _play_seat(session: Session, scheduler: TurnScheduler, strategy: str, payer: str) -> None:
    """Play one house seat until the server revokes its token."""
    runner = BotRunner(session, lambda: scheduler.policy(strategy, payer))
    with closing(session), suppress(SessionError):
        with suppress(SessionError):
            await session.connect()  # else `receive` keeps trying
        while True:
            try:
                await runner.receive()
            except SessionError:
                raise
            except Exception as error:
                log.error("A house seat failed with %s; it resumes.", type(error).__name__)
                session.close()
                await trio.sleep(1)


async def _lines() -> AsyncIterator[dict[str, Any]]:
    # In blocks: line by line, each seat of a crowd would wait for a turn of the busy loop.
    pipe, rest = take_from_stdin(), b""
    while data := await trio.to_thread.run_sync(os.read, pipe, 2**16, abandon_on_cancel=True):
        *lines, rest = (rest + data).split(b"\n")
        for line in lines:
            yield json.loads(line)


async def _host() -> None:
    scheduler, lines = TurnScheduler(Budget()), _lines()
    heartbeat = _Heartbeat(scheduler)
    trio.lowlevel.add_instrument(heartbeat)
    server: dict[str, Any] = await anext(lines, {})
    async with trio.open_nursery() as nursery:
        nursery.start_soon(heartbeat.keep_loop_turning)
        async for seat in lines:
            session = Session(
                Address.parse(server["address"]),
                "house bot",
                token=seat["token"],
                password=server["password"],
                updates=False,
                start_anew=False,
            )
            payer = seat["payer"] or "loopback"
            nursery.start_soon(_play_seat, session, scheduler, seat["strategy"], payer)
        os._exit(0)  # cancelling would wait for the thinking thread, which may be stuck


if __name__ == "__main__":
    if sys.platform != "win32":  # there the server sets the priority
        with suppress(OSError):
            os.nice(_NICENESS)
    sys.setswitchinterval(0.0005)  # each socket call waits this long for the thinking thread
    logging.basicConfig(format="%(asctime)s Bot host: %(message)s", datefmt="%F %T")
    trio.run(_host)
