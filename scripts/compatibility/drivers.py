"""These drivers let checks run a release's commands and talk to its server."""

import os
import re
import socket
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any, Self

import msgpack

from ..releases import Release
from .expectations import Incompatible, expect

Message = dict[str, Any]

TIME_LIMIT = 120  # seconds that any one process may live
PUSHES = ("turn", "update", "game_over")


class Program:
    """This runs a release's command as a subprocess with `./home` as its home folder."""

    def __init__(self, release: Release, command: str, *arguments: str) -> None:
        # The caller's settings must not reach it, nor put another release on its import path.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("VABANQUE_", "PYTHON"))}
        env |= {"VABANQUE_HOME": str(Path("home").resolve()), "PYTHONUTF8": "1", "NO_COLOR": "1"}
        self.output = ""
        self._name = release.commands / command
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `__exit__`)
        self._process = subprocess.Popen(
            [self._name, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=env,
            encoding="utf-8",
        )
        # Killing the process ends every read that waits for it, so no check can hang.
        self._watchdog = threading.Timer(TIME_LIMIT, self._process.kill)
        self._watchdog.daemon = True
        self._watchdog.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """Kill the process, and attach the end of its output to any exception."""
        self._watchdog.cancel()
        self._process.kill()
        self._process.wait()
        with self._errors:
            if error:
                output = f"{self.output[-600:]}{self.errors()[-1200:]}"
                error.add_note(f"--- {self._name} wrote:\n{output}")

    def errors(self) -> str:
        """Return the standard error of a program that has ended."""
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def type(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._process.stdin, flush=True)

    def read_until(self, pattern: str) -> re.Match[str]:
        assert self._process.stdout
        for line in self._process.stdout:
            self.output += line
            if found := re.search(pattern, line):
                return found
        raise Incompatible(f"the program exited, or ran out of time, before {pattern!r}")

    def finish(self, status: int = 0) -> str:
        """Close the program's input, expect this exit status, and return all its output."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.close()
        self.output += self._process.stdout.read()
        actual = self._process.wait()
        expect(actual == status, f"the program exited with status {actual}")
        return self.output


def output_of(release: Release, command: str, *arguments: str) -> str:
    """Run a command to a clean exit, and return its output."""
    with Program(release, command, *arguments) as program:
        return program.finish()


def as_if_remote(release: Release, command: str, *arguments: str) -> Program:
    """Start a client that treats loopback as another machine: it tries TLS and pins the key."""
    script = (
        "from vabanque_client.net import loopback; loopback.is_loopback = lambda _: False;"
        "from importlib.metadata import entry_points;"
        f"entry_points(group='console_scripts')[{command!r}].load()()"
    )
    return Program(release, "python", "-c", script, *arguments)


def admin(release: Release, *words: str) -> str:
    """Run `vabanque-admin` on `./data`, and return its output."""
    return output_of(release, "vabanque-admin", "--data", "data", *words)


class Server(Program):
    """This runs a loopback `vabanque-server`. Leaving the `with` block kills it, like a crash."""

    def __init__(self, release: Release, *flags: str, port: int = 0, data: str = "data") -> None:
        where = ["--host", "127.0.0.1", "--port", str(port), "--no-discovery", "--data", data]
        super().__init__(release, "vabanque-server", *where, "--stop-with-stdin", *flags)

    def __enter__(self) -> Self:
        try:
            self.port = int(self.read_until(r"listening on \S+:(\d+)")[1])
        except Incompatible as error:
            self.__exit__(Incompatible, error, None)
            raise
        self.address = f"127.0.0.1:{self.port}"
        return self

    def read_invitation(self) -> str:
        return self.read_until(r"vabanque://\S+")[0]


class Player:
    """This minimal client on a plain socket keeps its room's latest position and all events."""

    def __init__(
        self, server: Server, name: str, *, may_fail: bool = False, **hello: object
    ) -> None:
        self._socket = socket.create_connection(("127.0.0.1", server.port))
        self._stream = self._socket.makefile("rb")
        self.push: Message = {}
        self.events: list[Message] = []
        self.latest: dict[str, Message] = {}  # by type
        self.welcome = self.reply_to("hello", protocol=1, name=name, **hello)
        expect(may_fail or self.welcome["type"] == "welcome", f"{name} got {self.welcome}")

    def close(self) -> None:
        self._stream.close()
        self._socket.close()

    def send(self, kind: str, **fields: object) -> None:
        body = msgpack.packb({"type": kind, **fields})
        self._socket.sendall(len(body).to_bytes(4) + body)

    def receive(self) -> Message:
        header = self._stream.read(4)
        expect(header, "the server closed the connection, or ran out of time")
        message: Message = msgpack.unpackb(self._stream.read(int.from_bytes(header)))
        self.latest[message["type"]] = message
        if message["type"] in PUSHES:
            self.push = message
            self.events += message["events"]
        return message

    def wait_for(self, kind: str) -> Message:
        """Return and forget the latest message of this type. Wait for one if there is none."""
        while kind not in self.latest:
            self.receive()
        return self.latest.pop(kind)

    def reply_to(self, kind: str, **fields: object) -> Message:
        self.send(kind, id=1, **fields)
        while "id" not in (reply := self.receive()):
            pass
        return reply

    def ask(self, kind: str, **fields: object) -> Message:
        reply = self.reply_to(kind, **fields)
        expect(reply["type"] != "error", f"{kind} was refused: {reply}")
        return reply

    def next_push(self) -> None:
        while (message := self.receive())["type"] not in PUSHES:
            expect(message["type"] != "error", f"the server sent {message}")
