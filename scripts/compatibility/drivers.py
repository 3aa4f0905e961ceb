"""A release's commands as processes, and a player on a plain socket."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any, Self

import msgpack

from ..releases import Release

Message = dict[str, Any]

TIME_LIMIT = 60  # seconds that any one process may live
PUSHES = ("turn", "update", "game_over")


class Incompatible(Exception):
    pass


def run_all(checks: dict[str, Callable[[], None]]) -> None:
    """Each in an empty current folder. Prints a line for each, and exits 1 if any failed."""
    failed = False
    for name, check in checks.items():
        # With a name that not every code page has. Windows may still hold a killed server's files.
        folder = tempfile.TemporaryDirectory(" Zoë ♠", ignore_cleanup_errors=True)
        try:
            with folder, chdir(folder.name):
                check()
        except Exception:
            failed = True
            print(f"FAILED  {name}", flush=True)
            traceback.print_exc()
        else:
            print(f"ok      {name}", flush=True)
    sys.exit(1 if failed else 0)


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Incompatible(otherwise)


def expect_kept(old: Any, new: Any, path: str) -> None:
    """As `==`, except that a map may have gained keys, which the protocol allows."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            expect_kept(value, new.get(key), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, value in enumerate(old):
            expect_kept(value, new[index], f"{path}[{index}]")
    else:
        expect(old == new, f"{path} was {old!r}, and is now {new!r}")


class Program:
    """Owns one process, whose home folder is `home` in the current folder."""

    def __init__(self, release: Release, command: str, *arguments: str) -> None:
        # The caller's settings must not reach it, nor lend it the other release's code.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("VABANQUE_", "PYTHON"))}
        env |= {"VABANQUE_HOME": str(Path("home").resolve()), "PYTHONUTF8": "1"}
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
        # Its death ends every read that waits for it, so no check can hang.
        self._watchdog = threading.Timer(TIME_LIMIT, self._process.kill)
        self._watchdog.daemon = True
        self._watchdog.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """Kills the process, and adds its last words to an exception on its way out."""
        self._watchdog.cancel()
        self._process.kill()
        self._process.wait()
        with self._errors:
            if error:
                self._errors.seek(0)
                errors = self._errors.read().decode(errors="replace")
                error.add_note(f"--- {self._name} wrote:\n{self.output[-600:]}{errors[-1200:]}")

    def type(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._process.stdin, flush=True)

    def read_until(self, pattern: str) -> re.Match[str]:
        assert self._process.stdout
        for line in self._process.stdout:
            self.output += line
            if found := re.search(pattern, line):
                return found
        raise Incompatible(f"the program exited, or ran out of time, before {pattern!r}")

    def finish(self) -> str:
        """Ends its input, expects a clean exit, and returns all its output."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.close()
        self.output += self._process.stdout.read()
        status = self._process.wait()
        expect(status == 0, f"the program exited with status {status}")
        return self.output


class Server(Program):
    """On loopback, with `data` in the current folder. Leaving the `with` block kills it."""

    def __init__(self, release: Release, *flags: str, port: int = 0) -> None:
        where = ["--host", "127.0.0.1", "--port", str(port), "--no-discovery", "--data", "data"]
        super().__init__(release, "vabanque-server", *where, "--stop-with-stdin", *flags)

    def __enter__(self) -> Self:
        try:
            self.port = int(self.read_until(r"listening on \S+:(\d+)")[1])
        except Incompatible as error:
            self.__exit__(Incompatible, error, None)
            raise
        self.address = f"127.0.0.1:{self.port}"
        return self


class Player:
    """Owns one connection, and remembers the latest push and the events of its one room."""

    def __init__(self, server: Server, name: str, **hello: str) -> None:
        self._socket = socket.create_connection(("127.0.0.1", server.port))
        self._stream = self._socket.makefile("rb")
        self.push: Message = {}
        self.events: list[Message] = []
        self.welcome = self.ask("hello", protocol=1, name=name, **hello)

    def send(self, kind: str, **fields: object) -> None:
        body = msgpack.packb({"type": kind, **fields})
        self._socket.sendall(len(body).to_bytes(4) + body)

    def receive(self) -> Message:
        header = self._stream.read(4)
        expect(header, "the server closed the connection, or ran out of time")
        message: Message = msgpack.unpackb(self._stream.read(int.from_bytes(header)))
        if message["type"] in PUSHES:
            self.push = message
            self.events += message["events"]
        return message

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
