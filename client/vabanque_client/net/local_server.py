"""A server as a child process that dies with this one."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.status import VARIABLE, Failure, Status

PRIVATE = ("--host", "127.0.0.1", "--port", "0", "--no-discovery")


class ServerFailed(Exception):
    """The server did not start. The text is its own sentence, and `reason` is for code."""

    def __init__(self, message: str, reason: Failure = Failure.OTHER) -> None:
        super().__init__(message)
        self.reason = reason


class LocalServer:
    """Owns a server's process, and knows its key and the addresses at which it listens."""

    def __init__(self, data: Path, *flags: str, password: str = "") -> None:
        """Blocks until the server listens. Raises `ServerFailed`."""
        command = [sys.executable, "-P", "-m", "vabanque_server.cli", "--stop-with-stdin"]
        env = {VARIABLE: "1", "VABANQUE_PASSWORD": password, "PYTHONIOENCODING": "utf-8"}
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            self._process = subprocess.Popen(
                [*command, "--data", str(data), *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, **env},
                encoding="utf-8",
                # Ctrl-C is for the parent to weigh.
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
        self.lan_address = Address.parse(status.lan_address)

    def stop(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=3)
        self._process.kill()
        self._process.wait()
