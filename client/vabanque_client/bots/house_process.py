"""The server's child process that plays every house seat.

Standard input brings one JSON line with the server's address and password, then one for each
seat, with its token and strategy. Each seat is an ordinary connection.
"""

import json
import logging
import signal
import sys
from contextlib import closing, suppress

import trio

from vabanque_protocol.wire.address import Address

from ..net.session import Session, SessionError
from .online.runner import Runner
from .online.scheduler import Scheduler
from .strategies.budget import Budget

log = logging.getLogger(__name__)


async def _play_seat(session: Session, scheduler: Scheduler, strategy: str) -> None:
    """Ends when the server takes the token back."""
    runner = Runner(session, lambda: scheduler.policy(strategy))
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


async def _next_line() -> dict[str, str] | None:
    line = await trio.to_thread.run_sync(sys.stdin.readline, abandon_on_cancel=True)
    return json.loads(line) if line.endswith("\n") else None


async def _host() -> None:
    server = await _next_line()
    scheduler = Scheduler(Budget())
    async with trio.open_nursery() as nursery:
        while server and (seat := await _next_line()):
            session = Session(
                Address.parse(server["address"]),
                "house bot",
                token=seat["token"],
                password=server["password"],
                updates=False,
                start_anew=False,
            )
            nursery.start_soon(_play_seat, session, scheduler, seat["strategy"])
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to children too
    sys.setswitchinterval(0.0005)  # each socket call waits this long for the thinking thread
    logging.basicConfig(format="%(asctime)s Bot host: %(message)s", datefmt="%F %T")
    trio.run(_host)
