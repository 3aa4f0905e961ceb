"""The worker process plays games one at a time on a private server. It takes TEMP_FOLDER.

It takes each `Task` as a line of its standard input. When that closes, as when the arena is
killed, it ends its entrants and its server, and removes the folder.
"""

import os
import secrets
import shutil
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from typing import TypeVar

import trio

from vabanque_protocol.wire.requests import Ping
from vabanque_system.parent_pipe import take_from_stdin

from ...net.errors import SessionError
from ...net.local_server import PRIVATE, LocalServer, ServerFailed
from .game import ServerAccess, play
from .job import ArenaError, Reply, Task, from_json, to_json
from .load_check import load_problem
from .standing_trials import try_standing

T = TypeVar("T")

_TICK = 0.1
_ATTEMPTS = 4
_GAMES_FOR_A_SERVER = 1000  # it is then restarted, since it keeps them all in memory
_TOLERATED_PAUSE = 0.5


class _Worker:
    """A worker runs tasks on an in-memory server, which it starts on first use."""

    def __init__(self) -> None:
        self._server: LocalServer | None = None
        self._password = secrets.token_hex(16)
        self._games = 0

    async def answer(self, task: Task) -> Reply:
        """Run a task and return its reply. Raises `SessionError` if the server is lost."""
        self._games += 1
        if self._games % _GAMES_FOR_A_SERVER == 0:
            self.close()
        tolerance = min(_TOLERATED_PAUSE, task.job.settings.turn_ms / 2000)
        if task.standing_players or (task.load_only and task.job.entrants[0].file):
            return await _without_pause(
                lambda: self._attempt(task), _blames_entrant, tolerance, trio.lowlevel.checkpoint
            )
        with closing(self._start().session("clock")) as session:
            await session.connect()
            return await _without_pause(
                lambda: self._attempt(task), _blames_entrant, tolerance, lambda: session.ask(Ping())
            )

    def close(self) -> None:
        if self._server:
            self._server.stop()
        self._server = None

    async def _attempt(self, task: Task) -> Reply:
        if task.standing_players:  # on a server of its own, where no member has its name yet
            server = await trio.to_thread.run_sync(self._new_server)
            try:
                access = ServerAccess(server.address, self._password)
                return Reply(standing=await try_standing(task, access))
            finally:
                with trio.CancelScope(shield=True):
                    await trio.to_thread.run_sync(server.stop)
        if task.load_only:
            return Reply(problem=await load_problem(task, self._start))
        return Reply(outcome=await play(task, self._start()))

    def _start(self) -> ServerAccess:
        self._server = self._server or self._new_server()
        return ServerAccess(self._server.address, self._password)

    def _new_server(self) -> LocalServer:
        return LocalServer(None, *PRIVATE, password=self._password)


def _blames_entrant(reply: Reply) -> bool:
    seats = reply.outcome.conduct if reply.outcome else []
    seats = [reply.standing.conduct] if reply.standing else seats
    return bool(reply.problem) or any(seat.fault or seat.timeouts for seat in seats)


async def _without_pause(
    attempt: Callable[[], Awaitable[T]],
    blames_entrant: Callable[[T], bool],
    tolerance: float,
    ping: Callable[[], Awaitable[object]],
) -> T:
    """Retry an attempt that blames an entrant if the worker or its server stalled meanwhile.

    The retries are few, since an overloaded machine stalls all the time.
    """
    for _ in range(_ATTEMPTS):
        result, pause = await _timed(attempt, ping)
        if pause <= tolerance or not blames_entrant(result):
            break
    return result


async def _timed(
    attempt: Callable[[], Awaitable[T]], ping: Callable[[], Awaitable[object]]
) -> tuple[T, float]:
    """Run an attempt, and return its result with the longest stall in seconds."""
    last, longest = trio.current_time(), 0.0

    def tick() -> None:
        nonlocal last, longest
        before, last = last, trio.current_time()
        longest = max(longest, last - before - _TICK)

    async def keep_ticking() -> None:
        while True:
            await trio.sleep(_TICK)
            await ping()
            tick()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(keep_ticking)
        result = await attempt()
        tick()
        nursery.cancel_scope.cancel()
    return result, longest


async def _serve(worker: _Worker) -> None:
    send, tasks = trio.open_memory_channel[bytes](1)
    token, pipe = trio.lowlevel.current_trio_token(), take_from_stdin()

    def read_tasks() -> None:
        with suppress(trio.RunFinishedError), open(pipe, "rb", closefd=False) as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    token.run_sync_soon(send.send_nowait, line)
            token.run_sync_soon(scope.cancel)

    with trio.CancelScope() as scope:
        threading.Thread(target=read_tasks, daemon=True).start()
        async for line in tasks:
            try:
                reply = await worker.answer(from_json(Task, line))
            except* (ArenaError, ServerFailed) as errors:
                reply = Reply(error=str(_first(errors)))
            sys.stdout.buffer.write(f"{to_json(reply)}\n".encode())
            sys.stdout.buffer.flush()


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def main(temp_folder: str) -> None:
    with closing(_Worker()) as worker:
        try:
            trio.run(_serve, worker)
        except* SessionError:
            os._exit(1)  # the pool plays the game again on a new worker
        except* BrokenPipeError:
            pass
    shutil.rmtree(temp_folder, ignore_errors=True)
    os._exit(0)  # a reply may wait in the buffer of a broken pipe


if __name__ == "__main__":
    main(sys.argv[1])
