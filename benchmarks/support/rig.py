"""This module gives the benchmarks the server as a process, and bare clients on one selector."""

import os
import random
import resource
import selectors
import socket
import ssl
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgpack
import orjson

from support import web

Message = dict[str, Any]

COMMANDS = Path(sysconfig.get_path("scripts"))

# No pin is checked: the server is our own child.
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
TLS.check_hostname, TLS.verify_mode = False, ssl.CERT_NONE


class Server:
    """This runs a `vabanque-server` subprocess on loopback, and reads its CPU time and memory."""

    def __init__(self, data: str, *flags: str, commands: Path = COMMANDS) -> None:
        self._command = [str(commands / "vabanque-server"), "--data", data, *flags]
        self._command += ["--host", "127.0.0.1", "--no-discovery"]
        self.port = 0
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [*self._command, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdout
        with self.process.stdout as output:
            self.port = int(output.readline().rpartition(b":")[2])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart_ms(self) -> float:
        """Restart the server, and return the time from its start to the first `welcome`."""
        self.kill()
        began = time.perf_counter()
        self.start()
        Client(self.port).socket.close()
        return 1000 * (time.perf_counter() - began)

    def cpu(self) -> float:
        """Return the seconds of user and system time, over all threads. It needs Linux."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(") ")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def settled_cpu_us(self) -> float:
        """Return the CPU time finely enough for one request: `cpu` counts in ticks of 10 ms."""
        time.sleep(0.002)  # for what follows the reply
        return self.cpu_us()

    def cpu_us(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1000

    def memory(self, figure: str = "VmRSS") -> int:
        """Return the resident KiB, or with VmHWM their peak. It needs Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{figure}:")[2].split()[0])


@contextmanager
def running_server(*flags: str, commands: Path = COMMANDS) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as data:
        server = Server(data, *flags, commands=commands)
        try:
            yield server
        finally:
            server.kill()


class Client:
    """This minimal blocking client connects and says `hello` when it is made."""

    def __init__(
        self,
        port: int,
        token: str | None = None,
        source: str | None = None,
        tls: bool = False,
        **hello: object,
    ) -> None:
        bound = (source, 0) if source else None
        self.socket = socket.create_connection(("127.0.0.1", port), 60, bound)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.tls = tls
        if tls:
            self.socket = TLS.wrap_socket(self.socket)
        self.socket.settimeout(None)  # with a timeout, Python polls before every call
        self.received = 0
        self.room = ""
        self._buffer = b""
        self._open()
        self.welcome = self.ask(
            type="hello", protocol=1, token=token, **{"name": f"p{id(self)}"} | hello
        )

    def _open(self) -> None:
        """Do what must come before `hello`, which for frames is nothing."""

    def send(self, **message: object) -> None:
        body = msgpack.packb(message)
        self.socket.sendall(len(body).to_bytes(4) + body)

    def ask(self, **request: object) -> Message:
        """Send a request and return its reply. Messages that came before it are dropped."""
        self.send(id=0, **request)
        while True:
            for message in self.buffered():
                if "id" in message:
                    if message["type"] == "error":
                        raise RuntimeError(message["message"])
                    return message
            self.fill()

    def fill(self) -> None:
        if not (data := self.socket.recv(2**17)):
            raise ConnectionError("the server closed the connection")
        self.received += len(data)
        self._buffer += data

    def buffered(self) -> Iterator[Message]:
        while len(self._buffer) >= (end := 4 + int.from_bytes(self._buffer[:4])):
            body, self._buffer = self._buffer[4:end], self._buffer[end:]
            yield msgpack.unpackb(body)

    def answer(self, turn: Message) -> Message:
        move: Message = random.choice(turn["legal"])
        self.send(type="move", room=turn["room"], step=turn["step"], move=move)
        return move


class Browser(Client):
    """This client speaks JSON over a WebSocket."""

    def _open(self) -> None:
        self.socket.sendall(web.UPGRADE)
        while not self._buffer.endswith(b"\r\n\r\n"):
            self.fill()
        self._buffer = b""

    def send(self, **message: object) -> None:
        self.socket.sendall(web.text(**message))

    def buffered(self) -> Iterator[Message]:
        while True:
            start, end = web.payload_span(data := self._buffer)
            if end > len(data):
                return
            self._buffer = data[end:]
            if data[0] == web.TEXT:
                yield orjson.loads(data[start:end])


def open_table(
    port: int,
    game: str,
    watchers: int = 0,
    *,
    encrypted: int = 0,
    kinds: Sequence[type[Client]] = (Client,),
    **options: object,
) -> list[Client]:
    """Start a game of four, and return its clients.

    The first `encrypted` use TLS. They take their classes from `kinds` in turn.
    """
    clients = [kinds[n % len(kinds)](port, tls=n < encrypted) for n in range(4 + watchers)]
    room = clients[0].ask(type="create", game=game, players=4, options=options)["room"]
    for index, client in enumerate(clients):
        client.room = room
        if index:
            client.ask(type="watch" if index <= watchers else "join", room=room)
    return clients


def drive(
    clients: list[Client],
    handle: Callable[[Client, Message], None],
    tick: Callable[[], bool] = lambda: False,
    until_game_over: bool = True,
) -> None:
    """Handle every message until each client has had its `game_over`, or `tick` is true."""
    with selectors.DefaultSelector() as selector:
        for client in clients:
            selector.register(client.socket, selectors.EVENT_READ, client)
        ready, heard = clients, time.monotonic()
        while selector.get_map() and not tick():
            for client in ready:
                for message in client.buffered():
                    handle(client, message)
                    if until_game_over and message["type"] == "game_over":
                        selector.unregister(client.socket)
            ready = [key.data for key, _ in selector.select(0.002)]
            for client in ready:
                client.fill()
            if ready:
                heard = time.monotonic()
            elif time.monotonic() - heard > 60:
                raise TimeoutError("the server has gone silent")


def wait_for(client: Client, *kinds: str) -> Message:
    while True:
        for message in client.buffered():
            if message["type"] == "error":
                raise RuntimeError(message["message"])
            if message["type"] in kinds:
                return message
        client.fill()


def play_at_once(client: Client, message: Message) -> None:
    if message["type"] == "turn":
        client.answer(message)


def close_all(clients: list[Client]) -> None:
    for client in clients:
        with suppress(OSError):
            client.socket.close()


def allow_many_sockets() -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
