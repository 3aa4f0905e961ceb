"""This module runs an entrant's program for one game, captures its output and enforces limits."""

import errno
import math
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO

import trio
from attrs import Factory, define

from vabanque_protocol.wire.address import Address

from .conduct import Conduct, Fault, FaultKind
from .job import MOST_THREADS, Confinement, Entrant
from .process import stacks, usage
from .process.log import OutputLog
from .process.tree import MARK, PYTHON, Process
from .process.variables import for_entrant

FLOOD_BYTES = 1024 * 1024
_ENDLESS_BYTES = 64 * FLOOD_BYTES
_CLASS_PROGRAM = (*PYTHON, "vabanque_client.arena.play.process.class_program")
_POLL_EVERY, _POLL_WITHOUT_CAP = 0.1, 0.25  # seconds between memory measurements
_STACK_TIME, _LAST_OUTPUT_TIME = 2.0, 0.5  # timeouts for its stack dump and its last output

Serve = Callable[[trio.SocketStream], Awaitable[None]]


@define(eq=False)
class Program:
    """This class holds an entrant's process and port. It records output and memory in `Conduct`."""

    _entrant: Entrant
    _confinement: Confinement
    _conduct: Conduct
    _disqualify: Callable[[Fault], None]
    log: OutputLog = Factory(OutputLog)
    is_hung: bool = False  # if so, it is asked for its stack before it is killed
    _process: Process | None = None
    _inside: usage.SandboxContents | None = None
    _dump: bytearray | None = None  # its output since it was asked for its stack

    async def run(self, room: str, seat: int, serve: Serve | None) -> int:
        """Run the program, and return its exit status. Without `serve`, a class is only loaded.

        Its child processes always end with it. Raises `OSError` and `ArenaError`.
        """
        with ExitStack() as cleanup:
            process, listener = await self._start(partial(self._command, room, seat), cleanup)
            self._process = process
            async with trio.open_nursery() as nursery:
                # Its connection must outlast the request for its stack, or it would wake and exit.
                helpers = trio.CancelScope(shield=True)
                nursery.start_soon(self._serve_and_poll, listener, serve, helpers)
                try:
                    status = await self._wait(process)
                finally:
                    helpers.cancel()
            return status

    def poll_usage(self) -> None:
        """Record the program's memory use, and disqualify it if it is over a limit."""
        if not self._process:
            return
        cap = self._confinement.memory_mb or math.inf
        used = usage.measure(self._process.pid, cap * usage.MB, self._inside)
        self._conduct.peak_mb = max(self._conduct.peak_mb, round(used.memory / usage.MB, 1))
        if used.memory > cap * usage.MB:
            excess = f"{cap} MB of memory (--memory-mb)"
        elif self._confinement.sandbox and used.threads > MOST_THREADS:
            excess = f"{MOST_THREADS} processes and threads"
        else:
            return
        self._disqualify(Fault(FaultKind.OVER_LIMIT, f"it used more than {excess}"))
        self._process.kill()

    def _command(self, room: str, seat: int, address: Address) -> list[str]:
        entrant = self._entrant
        if entrant.file:
            where = [str(address), room, str(seat)] if room else []
            return [*_CLASS_PROGRAM, str(entrant.file), entrant.class_name or "", *where]
        return [
            word.replace("{address}", str(address))
            .replace("{room}", room)
            .replace("{seat}", str(seat))
            for word in entrant.command
        ]

    async def _start(
        self, command_for: Callable[[Address], list[str]], cleanup: ExitStack
    ) -> tuple[Process, socket.socket]:
        folder = self._entrant.folder
        if "\0" in "".join(self._entrant.command):
            raise OSError(errno.EINVAL, "its command holds a NUL character")
        if self._confinement.sandbox:
            from .sandbox import start  # it can be imported only on Linux

            command = command_for(start.ADDRESS)
            sandbox = await start.run_in_sandbox(command, self._entrant, self._confinement, cleanup)
            self._inside = sandbox.inside
            return sandbox.process, sandbox.listener
        listener = cleanup.enter_context(new_listener())
        program, *words = command_for(Address(*listener.getsockname()))
        if folder and Path(program).name != program:  # Windows would look in our own folder
            program = str(folder / program)
        mark = os.environ.get(MARK, "") + secrets.token_hex(8)
        variables = {**for_entrant(os.environ, self._confinement.memory_mb), MARK: mark}
        stdin = subprocess.PIPE if stacks.BY_PIPE and self._entrant.file else subprocess.DEVNULL
        process = Process([program, *words], variables, folder, stdin)
        cleanup.callback(process.close)
        return process, listener

    async def _serve_and_poll(
        self, listener: socket.socket, serve: Serve | None, scope: trio.CancelScope
    ) -> None:
        with scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._keep_polling)
                if serve:
                    await serve_at(listener, serve)

    async def _keep_polling(self) -> None:
        pause = _POLL_EVERY if self._confinement.memory_mb else _POLL_WITHOUT_CAP
        await trio.sleep(_POLL_EVERY)
        while True:
            began = time.thread_time()
            self.poll_usage()
            # Back off, so that measuring many processes does not slow the other seats.
            await trio.sleep(max(pause, 5 * (time.thread_time() - began)))

    async def _read_output(self, process: Process, scope: trio.CancelScope) -> None:
        with scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._read, process, process.stdout)
                nursery.start_soon(self._read, process, process.stderr)

    async def _read(self, process: Process, pipe: IO[bytes]) -> None:
        is_error = pipe is process.stderr
        while data := await process.read(pipe):
            if self._dump is not None:
                self._dump += data
                del self._dump[:-FLOOD_BYTES]
                continue
            self.log.add(data, is_error)
            if self.log.written > FLOOD_BYTES:
                flood = "it flooded its output, with over 1 MiB in one game"
                self._conduct.charge(Fault(FaultKind.FLOODED, flood))
            if self.log.written > _ENDLESS_BYTES:
                process.kill()

    async def _wait(self, process: Process) -> int:
        """Wait for the process to exit. If cancelled, kill it, and still read all of its output."""
        reading = trio.CancelScope(shield=True)
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._read_output, process, reading)
                try:
                    status = await process.wait()
                    self.is_hung = False
                finally:
                    self._process = None
                    if self.is_hung and process.ask_for_stack():
                        self._dump = bytearray()
                        with trio.move_on_after(_STACK_TIME, shield=True):
                            await process.wait()
                    process.kill()
                    reading.deadline = trio.current_time() + _LAST_OUTPUT_TIME
        finally:
            if self._dump:
                self.log.add_stack(bytes(self._dump))
            self._conduct.log, self._conduct.error_output = self.log.text(), self.log.error_output()
        return status


def new_listener() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0))


async def serve_at(listener: socket.socket, serve: Serve) -> None:
    with trio.socket.from_stdlib_socket(listener.dup()) as own:
        await trio.serve_listeners(serve, [trio.SocketListener(own)])
