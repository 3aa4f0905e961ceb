"""A server as a child process that dies with this one."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from vabanque_protocol.wire.address import Address

PRIVATE = ("--host", "127.0.0.1", "--port", "0", "--no-discovery")


class ServerFailed(Exception):
    """The server's own sentence."""


class LocalServer:
    """Owns a server's process, and knows the addresses at which it listens."""

    def __init__(self, data: Path, *flags: str, password: str = "") -> None:
        """Blocks until the server listens. Raises `ServerFailed`."""
        command = [sys.executable, "-P", "-m", "vabanque_server.cli", "--stop-with-stdin"]
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            self._process = subprocess.Popen(
                [*command, "--data", str(data), *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, "VABANQUE_PASSWORD": password, "PYTHONIOENCODING": "utf-8"},
                encoding="utf-8",
                # Ctrl-C is for the parent to weigh.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            assert self._process.stdout
            ready, invitation = self._process.stdout.readline(), self._process.stdout.readline()
            if not (listening := re.search(r"listening on \S+:(\d+)$", ready)):
                self.stop()
                log.seek(0)
                raise ServerFailed((log.read().splitlines() or ["The server did not start."])[-1])
        self.address = Address("127.0.0.1", int(listening[1]))
        self.lan_address = Address.parse(invitation.split()[-1])

    def stop(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=3)
        self._process.kill()
        self._process.wait()
