"""This benchmark kills a loaded server at random moments, and looks for every move it reported.

The server gets SIGKILL while games run, and is started again. Before play goes on, each room's
stored event history must begin with the longest that any client was told. At the end, each record
must hold the very moves that were sent. This tries a crash of the process, and not a power cut.

With `--tournaments`, the games are tournaments' tables, and some kills come while a round starts.
The server must then come back with every round and point that it reported, with a whole round or
none, and with the points that its ended games give.

It exits 1 if anything was lost or a game did not finish.
"""

import argparse
import random
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from support.rig import (
    Browser,
    Client,
    Message,
    Server,
    close_all,
    drive,
    open_table,
    running_server,
)

PUSHES = ("update", "turn", "game_over")


class Tally(NamedTuple):
    """A tally holds the counts that a run of kills ends with."""

    games: int
    moves_told: int
    moves_lost: int
    unfinished: int


class Witness:
    """A witness plays the games, and remembers all that any client was told."""

    def __init__(self) -> None:
        self.steps: defaultdict[str, int] = defaultdict(int)
        self.histories: dict[Client, list[Message]] = {}
        self.longest: defaultdict[str, list[Message]] = defaultdict(list)
        self.sent: dict[tuple[str, int], Message] = {}
        self.finished: set[str] = set()
        self.ended: set[str] = set()  # by an audit, whether or not a player was told
        self.lost = 0

    def hear(self, client: Client, message: Message) -> None:
        if message["type"] not in PUSHES:
            return
        room = message["room"]
        history = self.histories.setdefault(client, [])
        history += message["events"]
        if len(history) > len(self.longest[room]):
            self.longest[room] = history
        self.steps[room] = max(self.steps[room], message["step"])
        if message["type"] == "game_over":
            self.finished.add(room)

    def play(self, client: Client, message: Message) -> None:
        self.hear(client, message)
        if message["type"] == "turn":
            self.sent[client.room, message["step"]] = client.answer(message)

    def resume(self, server: Server, old: Client) -> Client:
        client = type(old)(server.port, old.welcome["token"], tls=old.tls)
        client.room = old.room
        client.ask(type="join", room=old.room)
        return client

    def audit(self, server: Server, room: str) -> None:
        """Check that the room's stored history begins with the longest one told."""
        watcher = Client(server.port)
        watcher.ask(type="watch", room=room)
        while not (pushes := [m for m in watcher.buffered() if m["type"] in PUSHES]):
            watcher.fill()
        watcher.socket.close()
        told, (push,) = self.longest[room], pushes
        if push["type"] == "game_over":
            self.ended.add(room)
        rewritten = push["events"][: len(told)] != told
        self.lost += max(self.steps[room] - push["step"], rewritten)

    def audit_records(self, server: Server) -> None:
        """Check that each record holds the very moves that were sent, secrets included."""
        reader = Client(server.port)
        for room in self.finished:
            moves = reader.ask(type="get_record", room=room)["record"]["moves"]
            self.lost += sum(self.sent[room, step] != m["move"] for step, m in enumerate(moves))
        reader.socket.close()

    def tally(self, rooms: set[str]) -> Tally:
        return Tally(len(rooms), sum(self.steps.values()), self.lost, len(rooms - self.finished))


class Cup:
    """A cup is one tournament of three rounds, with its clients and what they were told."""

    def __init__(self, server: Server, tables: int, kinds: list[type[Client]]) -> None:
        self.organiser = Client(server.port)
        self.players = [kinds[n % len(kinds)](server.port) for n in range(4 * tables)]
        fields = {"game": "riffifi", "options": {"rounds": 1}, "rounds": 3, "final": True}
        self.told = self.organiser.ask(type="create_tournament", **fields)
        self.code = self.told["tournament"]
        self.rooms: set[str] = set()
        for player in self.players:
            player.ask(type="join_tournament", tournament=self.code)

    def play(self, witness: Witness) -> None:
        """Start a round if one is due, and play it. Raises `OSError` when the server dies."""
        if self.told["state"] == "waiting":
            self.organiser.send(type="start_round", tournament=self.code)
        due = self.told["round"] + (self.told["state"] == "waiting")

        def handle(client: Client, message: Message) -> None:
            self.hear(witness, client, message)
            if message["type"] == "turn":
                witness.sent[message["room"], message["step"]] = client.answer(message)

        def is_over() -> bool:
            return bool(self.told["round"] == due and self.told["state"] != "playing")

        drive([self.organiser, *self.players], handle, is_over, until_game_over=False)

    def hear(self, witness: Witness, client: Client, message: Message) -> None:
        if message["type"] == "joined":
            witness.histories.pop(client, None)
        elif message["type"] == "tournament" and client is self.organiser:
            self.told = message
            self.rooms |= {table["room"] for table in message["tables"]}
        witness.hear(client, message)

    def audit(self, server: Server, witness: Witness) -> int:
        """Check the tournament after a restart, reconnect its clients, and count its faults."""
        reader, before = Client(server.port), self.told
        self.hear(
            witness, self.organiser, reader.ask(type="watch_tournament", tournament=self.code)
        )
        now, earned = self.told, Counter[str]()
        under_way = {table["room"] for table in now["tables"] if "points" not in table}
        for room in self.rooms - under_way:
            result = reader.ask(type="get_result", room=room)["result"]
            for name, score in zip(result["names"], result["scores"], strict=True):
                halves = sum((score > other) + (score >= other) for other in result["scores"]) - 1
                earned[name] += 20 * halves
        listed = {room["room"] for room in reader.ask(type="list_rooms")["rooms"]}
        reader.socket.close()
        for table in now["tables"]:
            witness.audit(server, table["room"])
        points = Counter({row["name"]: row["points"] for row in now["standings"]})
        holds = [
            now["round"] >= before["round"],
            now["round"] > before["round"] or _names(now) == _names(before),
            len(self.rooms) == now["round"] * len(self.players) // 4,
            listed == under_way,
            points == earned,
            all(points[row["name"]] >= row["points"] for row in before["standings"]),
        ]
        self.organiser, *self.players = (
            type(old)(server.port, old.welcome["token"], name=old.welcome["name"])
            for old in (self.organiser, *self.players)
        )
        return holds.count(False)


def _names(tournament: Message) -> list[list[str]]:
    return [table["names"] for table in tournament["tables"]]


def run_tournaments(kills: int, tables: int, seed: int, web: bool = False) -> Tally:
    """Play tournaments through `kills` kills. Their faults are counted among the lost moves."""
    kinds = [Client, Browser] if web else [Client]
    rng, witness = random.Random(seed), Witness()
    rooms: set[str] = set()
    with running_server() as server:
        cup = Cup(server, tables, kinds)
        for _ in range(kills):
            if cup.told["state"] == "ended":
                close_all([cup.organiser, *cup.players])
                rooms |= cup.rooms
                cup = Cup(server, tables, kinds)
            longest = (0.001 if cup.told["state"] == "waiting" else 0.01) * tables
            with killed_within(rng.uniform(0, longest), server):
                cup.play(witness)
            drain([cup.organiser, *cup.players], partial(cup.hear, witness))
            server.start()
            witness.lost += cup.audit(server, witness)
        while cup.told["state"] != "ended":
            cup.play(witness)
        close_all([cup.organiser, *cup.players])
        rooms |= cup.rooms
        for room in rooms:
            witness.audit(server, room)
        witness.finished |= witness.ended
        witness.audit_records(server)
    return witness.tally(rooms)


@contextmanager
def killed_within(seconds: float, server: Server) -> Iterator[None]:
    killer = threading.Timer(seconds, server.kill)
    killer.start()
    with suppress(OSError):
        yield
    killer.join()


def drain(clients: list[Client], hear: Callable[[Client, Message], None]) -> None:
    """Read what was sent before the kill, since that was told too, and close the clients."""
    for client in clients:
        with suppress(OSError):
            while True:
                for message in client.buffered():
                    hear(client, message)
                client.fill()
    close_all(clients)


def run(kills: int, tables: int, seed: int, tls: bool = False, web: bool = False) -> Tally:
    """Play through `kills` kills.

    With `tls`, the first two seats of each table are encrypted. With `web`, every other seat is a
    WebSocket.
    """
    kinds = [Client, Browser] if web else [Client]
    rng, witness = random.Random(seed), Witness()
    clients: list[Client] = []
    rooms: set[str] = set()
    with running_server() as server:
        for _ in range(kills):
            while len(clients) < 4 * tables:
                game = rng.choice(["vabanque", "riffifi"])
                clients += open_table(server.port, game, encrypted=2 if tls else 0, kinds=kinds)
                rooms.add(clients[-1].room)
            with killed_within(rng.uniform(0, 0.004 * tables), server):
                drive(clients, witness.play)
            drain(clients, witness.hear)
            server.start()
            for room in {client.room for client in clients}:
                witness.audit(server, room)
            witness.histories.clear()
            clients = [witness.resume(server, c) for c in clients if c.room not in witness.finished]
        drive(clients, witness.play)
        close_all(clients)
        witness.audit_records(server)
    return witness.tally(rooms)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=50, help="four-player games at once")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--tls", action="store_true", help="for half of the players of single games"
    )
    parser.add_argument("--web", action="store_true", help="WebSockets for half of the players")
    parser.add_argument("--tournaments", action="store_true", help="in place of single games")
    args = parser.parse_args()
    if args.tournaments:
        tally = run_tournaments(args.kills, args.tables, args.seed, args.web)
    else:
        tally = run(args.kills, args.tables, args.seed, args.tls, args.web)
    print(f"{args.kills} kills: {tally}")
    raise SystemExit(tally.moves_lost > 0 or tally.unfinished > 0)
