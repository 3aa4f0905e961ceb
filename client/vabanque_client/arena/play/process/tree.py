"""This module starts a subprocess and kills its whole process tree, on each operating system."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import trio

from . import stacks, usage

PYTHON = (sys.executable, "-P", "-m")
MARK = "VABANQUE_ARENA_RUN"
_READ_BYTES = 64 * 1024

# These Popen arguments keep the terminal's Ctrl-C and Ctrl-Z from reaching a child.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    import psutil

    from .windows_job import CREATE_SUSPENDED, WindowsJob

    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED = {"start_new_session": True}


class Process:
    """This subprocess has piped output, and is killed together with its descendants."""

    def __init__(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        folder: Path | None = None,
        stdin: int = subprocess.DEVNULL,
        pass_fds: Sequence[int] = (),
    ) -> None:
        """Start the command. Raises `OSError`."""
        detached = dict(DETACHED)
        if sys.platform == "win32":
            detached["creationflags"] |= CREATE_SUSPENDED  # until it is in its job
        # Trio would spawn from a short-lived thread, and a sandbox dies with its parent thread.
        self._popen = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=variables,
            pass_fds=pass_fds,
            **detached,
        )
        assert self._popen.stdout and self._popen.stderr
        self.pid, self.stdout, self.stderr = self._popen.pid, self._popen.stdout, self._popen.stderr
        self._mark = variables.get(MARK)
        self._killed = False
        if sys.platform == "win32":
            self._job = WindowsJob(self.pid)
            psutil.Process(self.pid).resume()

    async def read(self, pipe: IO[bytes]) -> bytes:
        """Read some bytes from a pipe. Return `b""` at its end."""
        if sys.platform == "win32":
            fd = pipe.fileno()
            return await trio.to_thread.run_sync(os.read, fd, _READ_BYTES, abandon_on_cancel=True)
        await trio.lowlevel.wait_readable(pipe)
        return os.read(pipe.fileno(), _READ_BYTES)

    async def wait(self) -> int:
        return await trio.to_thread.run_sync(self._popen.wait, abandon_on_cancel=True)

    def ask_for_stack(self) -> bool:
        """Make the program dump its stack and exit. Return False if it cannot be asked."""
        if not self._popen.stdin:
            return stacks.ask_by_signal(self.pid)
        self._popen.stdin.close()
        return True

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        if sys.platform == "win32":
            self._job.close()
            return
        pids = usage.process_tree(self.pid) if self._popen.returncode is None else []
        for pid in (-self.pid, *pids):
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        if self._mark:
            kill_marked(self._mark)

    def close(self) -> None:
        self.kill()
        self._popen.wait()
        for pipe in filter(None, [self._popen.stdin, self.stdout, self.stderr]):
            pipe.close()


def kill_marked(mark: str) -> None:
    """On Linux, kill the processes with this mark in their environment, which orphans keep."""
    if sys.platform == "linux":
        wanted = f"{MARK}={mark}".encode()
        for pid in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
            with suppress(OSError):
                if wanted in Path("/proc", pid, "environ").read_bytes():
                    os.kill(int(pid), signal.SIGKILL)
