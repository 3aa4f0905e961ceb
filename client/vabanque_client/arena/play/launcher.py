"""An entrant's program, for one game."""

import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import trio

from vabanque_protocol.text import printable

from .conduct import Conduct, Fault, FaultKind

PYTHON = (sys.executable, "-P", "-m")
STOP_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
FLOOD_BYTES = 1024 * 1024
_ENDLESS_BYTES = 64 * FLOOD_BYTES
_KEPT_BYTES, _KEPT_LINES, _LINE_LENGTH = 16 * 1024, 20, 300


async def run_program(command: Sequence[str], conduct: Conduct, folder: Path | None) -> int:
    """Its exit status. However this ends, so do the program and its children. Raises `OSError`."""
    mark = secrets.token_hex(8)
    process = await trio.lowlevel.open_process(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        start_new_session=True,
        env={**os.environ, "VABANQUE_ARENA_RUN": mark},
    )
    assert process.stdout
    assert process.stderr
    errors, written = bytearray(), 0

    async def drain(pipe: trio.abc.ReceiveStream, tail: bytearray) -> None:
        nonlocal written
        async for data in pipe:
            tail += data
            del tail[:-_KEPT_BYTES]
            written += len(data)
            if written > FLOOD_BYTES:
                conduct.charge(
                    Fault(FaultKind.FLOODED, "it flooded its output, with over 1 MiB in one game")
                )
            if written > _ENDLESS_BYTES:
                _kill(process)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(drain, process.stdout, bytearray())
            nursery.start_soon(drain, process.stderr, errors)
            status = await process.wait()
            nursery.cancel_scope.cancel()
        return status
    finally:
        _kill(process)
        _kill_strays(mark)
        with trio.CancelScope(shield=True):
            await process.wait()
            with trio.move_on_after(0.2):
                await drain(process.stderr, errors)
            await process.stdout.aclose()
            await process.stderr.aclose()
        lines = errors.decode(errors="replace").expandtabs().splitlines()[-_KEPT_LINES:]
        conduct.log = conduct.error_output = "\n".join(
            printable(line[:_LINE_LENGTH]) for line in lines
        )


def _kill(process: trio.Process) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _kill_strays(mark: str) -> None:
    """Children that left the process group still carry its environment, which Linux shows."""
    if sys.platform == "linux":
        for pid in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
            with suppress(OSError):
                if mark.encode() in Path("/proc", pid, "environ").read_bytes():
                    os.kill(int(pid), signal.SIGKILL)
