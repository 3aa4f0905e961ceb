"""What the tests share: real processes, a plain-socket client, and a referee in virtual time."""

import os
import random
import socket
import subprocess
import sys
import sysconfig
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import msgpack
import pytest
import trio

from vabanque_protocol.games import GAMES
from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_server.app import serve
from vabanque_server.clients.client import Client
from vabanque_server.clock import Clock
from vabanque_server.net.listener import listen
from vabanque_server.referee.dispatch import Referee
from vabanque_server.rooms.services import RoomServices, Settings
from vabanque_server.storage.store import Store

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
PUSHES = ("update", "turn", "game_over")
SIZES = [(name, players) for name, game in GAMES.items() for players in game.player_counts]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def command(name):
    return str(Path(sysconfig.get_path("scripts")) / name)


def run(name, *args, **more):
    more = {"capture_output": True, "encoding": "utf-8", "timeout": 100, **more}
    return subprocess.run([command(name), *map(str, args)], **more)


def children(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def ends(pid):
    """Waits for a process that is not our child. Linux only."""
    deadline = time.monotonic() + 20
    with suppress(FileNotFoundError, ProcessLookupError):  # many builds lack os.pidfd_open
        while Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z":
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    return True


class ServerProcess:
    """The installed `vabanque-server`, on loopback."""

    def __init__(self, data, *flags, port=0, **more):
        self.data, self.flags = data, flags
        self.log_file = data.with_suffix(".log")
        where = ["--host", "127.0.0.1", "--port", str(port), "--data", str(data)]
        where += [] if "--discovery-port" in flags else ["--no-discovery"]
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                [command("vabanque-server"), *where, *flags],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **more,
            )
        self.first_line = self.process.stdout.readline()
        assert "listening on" in self.first_line, self.log
        self.port = int(self.first_line.rpartition(":")[2])
        self.address = f"127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self):
        self.kill()
        self.__init__(self.data, *self.flags, port=self.port)

    def children(self):
        return children(self.process.pid)


@contextmanager
def server_thread(data, rng=None, **settings):
    """The real service on real sockets, in this process, so that a test can choose the deals."""
    ready, state = threading.Event(), {}

    async def main():
        store = Store(data)
        (listener,) = listen("127.0.0.1", 0)
        clock = Clock(time.monotonic, time.time)
        venue = RoomServices(store, clock, Settings(**settings), rng or random.SystemRandom())
        with trio.CancelScope() as scope, listener:
            token = trio.lowlevel.current_trio_token()
            state.update(port=listener.getsockname()[1], scope=scope, token=token)
            ready.set()
            await serve(Referee(venue), [listener])
        store.close()

    thread = threading.Thread(target=trio.run, args=(main,))
    thread.start()
    assert ready.wait(30)
    try:
        yield state["port"]
    finally:
        state["token"].run_sync_soon(state["scope"].cancel)
        thread.join()


class Talker:
    """Requests and replies, over whatever `send` and `read` a subclass has."""

    def __init__(self):
        self.seen = []
        self.asked = 0

    def ask(self, kind, **fields):
        self.asked += 1
        self.send(type=kind, id=self.asked, **fields)
        return self.until(lambda message: message.get("id") == self.asked)

    def until(self, wanted):
        while not wanted(message := self.read()):
            pass
        return message

    def expect(self, *kinds):
        return self.until(lambda message: message["type"] in kinds)

    def hello(self, name="Ann", **fields):
        self.welcome = self.ask("hello", protocol=1, name=name, **fields)
        self.token = self.welcome.get("token")
        return self

    def sync(self):
        """Everything sent before now is in `seen` afterwards."""
        assert self.ask("ping")["type"] == "pong"

    def all(self, *kinds):
        self.sync()
        return [message for message in self.seen if message["type"] in kinds]

    def push(self):
        return self.all(*PUSHES)[-1]

    def move(self, turn, move=None):
        return self.ask("move", room=turn["room"], step=turn["step"], move=move or turn["legal"][0])


class Peer(Talker):
    """A client made of `socket` and `msgpack` alone."""

    def __init__(self, port):
        super().__init__()
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.file = self.socket.makefile("rb")
        self.raw = []

    def send(self, **message):
        body = msgpack.packb(message)
        self.socket.sendall(len(body).to_bytes(4) + body)

    def read(self):
        length = int.from_bytes(self.file.read(4))
        body = self.file.read(length)
        if not body or len(body) < length:
            raise EOFError
        self.raw.append(body)
        self.seen.append(msgpack.unpackb(body))
        return self.seen[-1]

    def is_closed(self):
        return self.file.read(1) == b""

    def play_to_the_end(self):
        while (push := self.expect("turn", "game_over"))["type"] == "turn":
            self.send(type="move", room=push["room"], step=push["step"], move=push["legal"][-1])
        return push

    def close(self):
        self.file.close()
        self.socket.close()


class Guest(Talker, Client):
    """A link straight into a `Stage`'s referee."""

    def __init__(self, stage, address=None):
        Talker.__init__(self)
        Client.__init__(self, address)
        self.stage = stage
        self.reader = FrameReader.for_client()
        self.hung_up = False
        self.unread = 0

    def deliver(self, data):
        self.reader.feed(data)
        while message := self.reader.read():
            self.seen.append(message)

    def hang_up(self):
        self.hung_up = True

    def write(self, data):
        self.frames.feed(data)
        while self.stage.referee.serve_next(self):
            pass

    def send(self, **message):
        self.write(frame(message))
        self.stage.flush()

    def read(self):
        self.unread += 1
        return self.seen[self.unread - 1]

    def sync(self):
        pass

    def close(self):
        self.stage.referee.disconnect(self)
        self.stage.flush()


class Stage:
    """The real referee on real SQLite, in virtual time."""

    def __init__(self, data, **settings):
        self.data, self.settings, self.time = data, Settings(**settings), 1_800_000_000.0
        self.open()

    def open(self):
        self.store = Store(self.data)
        self.venue = RoomServices(
            self.store, Clock(lambda: self.time, lambda: self.time), self.settings
        )
        self.referee = Referee(self.venue)
        self.rooms = self.referee.lobby.rooms
        self.flush()

    def restart(self, after=0):
        self.store.close()
        self.time += after
        self.open()

    def flush(self):
        self.referee.flush()
        self.referee.flush()  # what the first one set off

    def link(self, address=None):
        guest = Guest(self, address)
        self.referee.connect(guest)
        self.flush()
        return guest

    def guest(self, name="Ann", **fields):
        return self.link().hello(name, **fields)

    def table(self, game="vabanque", players=3, **fields):
        """A full room: its code and its guests."""
        guests = [self.guest(name) for name in ("Ann", "Ben", "Cy", "Di", "Ed", "Flo")[:players]]
        return seat_all(guests, game, **fields), guests

    def house_bots(self):
        """Connects as the bot host would."""
        keys = [key for key in self.venue.house.keys.values() if not key.link]
        return [self.guest("bot", token=key.token, password=self.settings.password) for key in keys]

    def wait(self, seconds):
        end = self.time + seconds
        while self.time < end:
            self.time = min(end, self.time + max(self.venue.clock.until_next(), 0.001))
            self.referee.ring_alarms()
            self.referee.sweep()
            self.flush()


def seat_all(talkers, game, **fields):
    code = talkers[0].ask("create", game=game, players=len(talkers), **fields)["room"]
    for talker in talkers[1:]:
        talker.ask("join", room=code, password=fields.get("password"))
    return code


def play(talkers, moves=10_000, choose=lambda turn: turn["legal"][0]):
    """Plays for whichever of the talkers is to move, for as long as one is."""
    for _ in range(moves):
        turns = [(t, push) for t in talkers if (push := t.push())["type"] == "turn"]
        if not turns:
            break
        talker, turn = turns[0]
        assert talker.move(turn, choose(turn))["type"] == "ok"
    return talkers[0].push()
