"""This benchmark kills a loaded server at random moments, and looks for every move it reported.

The server gets SIGKILL while games run, and is started again. Before play goes on, each room's
stored event history must begin with the longest that any client was told. At the end, each record
must hold the very moves that were sent. This tries a crash of the process, and not a power cut.

It exits 1 if a move was lost or a game did not finish.
"""

import argparse
import random
import threading
from collections import defaultdict
from contextlib import suppress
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
        rewritten = push["events"][: len(told)] != told
        self.lost += max(self.steps[room] - push["step"], rewritten)

    def audit_records(self, server: Server) -> None:
        """Check that each record holds the very moves that were sent, secrets included."""
        reader = Client(server.port)
        for room in self.finished:
            moves = reader.ask(type="get_record", room=room)["record"]["moves"]
            self.lost += sum(self.sent[room, step] != m["move"] for step, m in enumerate(moves))
        reader.socket.close()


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
            killer = threading.Timer(rng.uniform(0, 0.004 * tables), server.kill)
            killer.start()
            with suppress(OSError):
                drive(clients, witness.play)
            killer.join()
            for client in clients:  # what was sent before the kill was told too
                with suppress(OSError):
                    while True:
                        for message in client.buffered():
                            witness.hear(client, message)
                        client.fill()
            close_all(clients)
            server.start()
            for room in {client.room for client in clients}:
                witness.audit(server, room)
            witness.histories.clear()
            clients = [witness.resume(server, c) for c in clients if c.room not in witness.finished]
        drive(clients, witness.play)
        close_all(clients)
        witness.audit_records(server)
    return Tally(
        len(rooms), sum(witness.steps.values()), witness.lost, len(rooms - witness.finished)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=50, help="four-player games at once")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tls", action="store_true", help="for half of the players")
    parser.add_argument("--web", action="store_true", help="WebSockets for half of the players")
    args = parser.parse_args()
    tally = run(args.kills, args.tables, args.seed, args.tls, args.web)
    print(f"{args.kills} kills: {tally}")
    raise SystemExit(tally.moves_lost > 0 or tally.unfinished > 0)
