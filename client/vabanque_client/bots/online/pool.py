"""This module runs a standing bot's games in worker processes, so that each can fail alone."""

import json
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import trio

from vabanque_protocol.games.base import Move
from vabanque_protocol.validation import Map

from ..api import Turn
from ..loading import BotCrashed
from ..offline import BotError
from .watchdog import hang_error, time_allowed

_LOAD_TIME = 300
_TIME_TO_EXIT = 2
_SPARE_WORKERS = 2


class _Stopped(Exception):
    """A worker's process has ended."""


class _Worker:
    """A worker is one process that runs the bot, and the rooms that it plays."""

    def __init__(self, origin: bytes) -> None:
        self.rooms: set[str] = set()
        self.lock = trio.StrictFIFOLock()
        self._origin = origin
        self._process: trio.Process | None = None

    async def think(self, room: str, turn: Turn[Any, Any], seconds: float) -> Move:
        async with self.lock:
            if self._process is None:
                await self._prepare("")
            began = trio.current_time()
            try:
                move: Move = (await self._ask(room, turn, seconds))["move"]
            except _Stopped as stopped:
                if trio.current_time() - began >= seconds:
                    raise hang_error(seconds, turn) from None
                raise BotError(f"The bot's process ended in `move`, {stopped}.", turn) from None
            return move

    async def prepare(self, ended_room: str = "") -> None:
        """Drop an ended game's bot, and make the next. Raises `BotCrashed`."""
        async with self.lock:
            await self._prepare(ended_room)

    async def stop(self) -> int | None:
        """End the process, and return its exit status. It gets a moment to save its files."""
        process, self._process = self._process, None
        if process is None:
            return None
        assert process.stdio
        with trio.CancelScope(shield=True):
            await process.stdio.aclose()
            with trio.move_on_after(_TIME_TO_EXIT):
                await process.wait()
            process.kill()
            await process.wait()
        return process.returncode

    async def _prepare(self, ended_room: str) -> None:
        try:
            await self._ask(ended_room, None, _LOAD_TIME)
        except _Stopped as stopped:
            raise BotCrashed(f"The bot's process ended while it was loading, {stopped}.") from None
        except OSError as error:
            raise BotCrashed(f"Cannot start a process for the bot: {error.strerror}.") from None

    async def _ask(self, room: str, turn: Turn[Any, Any] | None, seconds: float) -> Map:
        task, line = pickle.dumps((room, turn, seconds)), b""
        if self._process is None:
            command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
            pipe = subprocess.PIPE
            self._process = await trio.lowlevel.open_process(command, stdin=pipe, stdout=pipe)
            task = self._origin + task
        pipes = self._process.stdio
        assert pipes
        # The worker ends itself in time, and prints its stack. This is for one that cannot.
        with trio.move_on_after(seconds + _TIME_TO_EXIT), suppress(trio.BrokenResourceError):
            await pipes.send_all(task)
            while not line.endswith(b"\n") and (data := await pipes.receive_some()):
                line += data
        if not line.endswith(b"\n"):
            raise _Stopped(f"with status {await self.stop()}")
        answer: Map = json.loads(line)
        if "error" in answer:
            raise BotCrashed(answer["error"])
        return answer


class BotPool:
    """The pool gives each game a worker of its own, and keeps one more ready.

    Past `most` workers, games share them. Every worker runs the file as it was at the start.
    """

    def __init__(self, file: Path, name: str, most: int, hang_after: float) -> None:
        self._origin = pickle.dumps((file.absolute(), name, file.read_bytes()))
        self._most = most
        self._hang_after = hang_after
        self._workers = [_Worker(self._origin)]
        self._nursery: trio.Nursery

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Keep the workers until cancelled. Raises `BotCrashed` if the first cannot load."""
        try:
            await self._workers[0].prepare()
            async with trio.open_nursery() as self._nursery:
                task_status.started()
                await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                async with trio.open_nursery() as nursery:
                    for worker in self._workers:
                        nursery.start_soon(worker.stop)

    def reserve(self, room: str) -> None:
        """Give a room a worker, and start the next one before its clock runs."""
        min(self._workers, key=lambda each: (len(each.rooms), each.lock.locked())).rooms.add(room)
        if all(each.rooms for each in self._workers) and len(self._workers) < self._most:
            self._workers.append(_Worker(self._origin))
            self._nursery.start_soon(self._tidy, self._workers[-1], "")

    async def think(self, room: str, turn: Turn[Any, Any]) -> Move:
        """Return the bot's move in a reserved room, or raise `BotError` or `BotCrashed`."""
        worker = self._worker_of(room)
        assert worker
        return await worker.think(room, turn, time_allowed(turn, self._hang_after))

    def release(self, room: str) -> None:
        if worker := self._worker_of(room):
            worker.rooms.remove(room)
            self._nursery.start_soon(self._tidy, worker, room)

    def _worker_of(self, room: str) -> _Worker | None:
        return next((worker for worker in self._workers if room in worker.rooms), None)

    async def _tidy(self, worker: _Worker, ended_room: str) -> None:
        """Get a worker ready for its next game, or stop it if enough others are."""
        idle = [each for each in self._workers if not each.rooms]
        if worker in idle and len(idle) > _SPARE_WORKERS and not worker.lock.locked():
            self._workers.remove(worker)
            await worker.stop()
        elif worker in self._workers:
            with suppress(BotCrashed):  # its next game meets the fault again, and reports it
                await worker.prepare(ended_room)
