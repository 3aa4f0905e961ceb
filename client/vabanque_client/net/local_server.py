"""This module runs a server as a subprocess that exits with this one, and its admin commands."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import trio

from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.status import VARIABLE, Failure, Status

PRIVATE = ("--host", "127.0.0.1", "--port", "0", "--no-discovery", "--no-web")
_ACCESS_FILE = "vabanque.admin"  # a server keeps it in its data folder while it runs


class ServerFailed(Exception):
    """The server did not start. The text is for the user, and `reason` is for code."""

    def __init__(self, message: str, reason: Failure = Failure.OTHER) -> None:
        super().__init__(message)
        self.reason = reason


class AdminFailed(Exception):
    """A `vabanque-admin` command failed. The text is its error message."""


async def run_admin(data: Path, command: str, argument: str) -> str:
    """Run a `vabanque-admin` command and return its output, or raise `AdminFailed`."""
    program = [sys.executable, "-P", "-m", "vabanque_server.admin.cli", "--data", str(data)]
    try:
        done = await trio.run_process(
            [*program, command, *(["--", argument] if argument else [])],
            capture_stdout=True,
            capture_stderr=True,
            check=False,
            env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        )
    except (OSError, ValueError) as error:
        raise AdminFailed(f"Cannot run vabanque-admin: {error}.") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        raise AdminFailed(lines[-1] if lines else "vabanque-admin was stopped.")
    return done.stdout.decode(errors="replace")


def running_address(data: Path) -> Address | None:
    """Return the address of the server that last ran on a data folder, unless it has stopped."""
    try:
        return Address.parse(json.loads((data / _ACCESS_FILE).read_bytes())["address"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


class LocalServer:
    """This is a server running as a subprocess, with its key and its listening addresses."""

    def __init__(self, data: Path | None, *flags: str, password: str = "") -> None:
        """Start the server and block until it listens, or raise `ServerFailed`.

        If `data` is None, the server keeps everything in memory.
        """
        command = [sys.executable, "-P", "-m", "vabanque_server.cli", "--stop-with-stdin"]
        env = {VARIABLE: "1", "VABANQUE_PASSWORD": password, "PYTHONIOENCODING": "utf-8"}
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            self._process = subprocess.Popen(
                [*command, *(["--data", str(data)] if data else ["--in-memory"]), *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, **env},
                encoding="utf-8",
                # Only the parent handles Ctrl-C.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            assert self._process.stdout
            try:
                status = Status.loads(self._process.stdout.readline())
            except (ValueError, Refusal):  # it crashed, or refused a flag
                status = Status()
            if status.port is None or status.lan_address is None:
                self.stop()
                if status.failure and status.message:
                    raise ServerFailed(status.message, Failure(status.failure))
                log.seek(0)
                raise ServerFailed((log.read().splitlines() or ["The server did not start."])[-1])
        self.address = Address("127.0.0.1", status.port)
        self.fingerprint = status.fingerprint
        self.url = status.url
        self.lan_address = Address.parse(status.lan_address)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        with suppress(subprocess.TimeoutExpired, ValueError):  # ValueError: already stopped
            self._process.communicate(timeout=3)
        self._process.kill()
        self._process.wait()
