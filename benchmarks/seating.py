"""This benchmark checks that seating a tournament's round holds up no move for over 50 ms.

First, a real server seats each round while four other players, at the entrants' address, move as
fast as they can. Each move is timed until its pushes are there, from `start_round` until every
entrant has been sent their table. Half of the entrants use WebSockets. The round's games are then
played, untimed. The server's CPU time during each move is given too.

Then the referee does the same in this process, without sockets, and gives the most CPU time that
went into one commit. A busy machine changes that figure far less.

It exits 1 if a move waited for too long.
"""

import argparse
import gc
import select
import statistics
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

from support.rig import (
    Browser,
    Client,
    Server,
    allow_many_sockets,
    close_all,
    drive,
    open_table,
    play_at_once,
    running_server,
    wait_for,
)
from support.virtual_club import VirtualClub, Visitor

MOST_MS = 50
SHORT = {"game": "riffifi", "options": {"rounds": 1}}


class Wait(NamedTuple):
    """A wait is one move's time, and the CPU time that the server used meanwhile."""

    ms: float
    cpu_ms: float


def is_seated(entrant: Client) -> bool:
    """Read what has come for an entrant, up to their `joined`, and tell whether that has."""
    while not any(message["type"] == "joined" for message in entrant.buffered()):
        if not select.select([entrant.socket], [], [], 0)[0]:
            return False
        entrant.fill()
    return True


def time_round(server: Server, organiser: Client, code: str, entrants: list[Client]) -> list[Wait]:
    """Start a round, and return what each move beside it took."""
    table, waits, unseated = open_table(server.port, "riffifi", rounds=20), [], list(entrants)
    pushes = [wait_for(player, "turn", "update") for player in table]
    organiser.send(type="start_round", tournament=code)
    while unseated:
        cpu, began, mover = server.cpu_us(), time.perf_counter(), pushes[0]["to_move"][0]
        table[mover].answer(pushes[mover])
        pushes = [wait_for(player, "turn", "update") for player in table]
        waits.append(Wait(1000 * (time.perf_counter() - began), (server.cpu_us() - cpu) / 1000))
        if is_seated(unseated[-1]):  # one at a time, so that the next move soon follows
            unseated.pop()
    close_all(table)
    return waits


def over_sockets(players: int, rounds: int) -> list[Wait]:
    waits = []
    with running_server() as server:
        organiser = Client(server.port)
        code = organiser.ask(type="create_tournament", rounds=rounds, **SHORT)["tournament"]
        organiser.ask(type="watch_tournament", tournament=code, on=False)
        entrants = [(Browser if n % 2 else Client)(server.port) for n in range(players)]
        for entrant in entrants:
            entrant.ask(type="join_tournament", tournament=code)
        for _ in range(rounds):
            for entrant in entrants:  # which drops the pushes that it has not read
                entrant.ask(type="ping")
            waits += time_round(server, organiser, code, entrants)
            drive(entrants, play_at_once)
        close_all([organiser, *entrants])
    return waits


def longest_commit_ms(club: VirtualClub) -> float:
    """Run all queued work, and return the most CPU time that went into one commit."""
    longest = 0.0
    while club.app.scheduler.has_work:
        began = time.process_time()
        club.app.scheduler.run_round()
        club.app.referee.flush()
        longest = max(longest, time.process_time() - began)
    return 1000 * longest


def without_sockets(players: int, rounds: int) -> list[float]:
    """Return each round's longest commit. Its games are ended at the deal, as ties."""
    longest = []
    with tempfile.TemporaryDirectory() as folder:
        club = VirtualClub(Path(folder), Random(0))
        organiser = Visitor(club, "Organiser")
        code = organiser.ask("create_tournament", rounds=rounds, final=True, **SHORT)["tournament"]
        for number in range(players):
            Visitor(club, f"Player {number}").send("join_tournament", tournament=code)
        for _ in range(rounds):
            club.wait(10)
            organiser.send("start_round", tournament=code)
            longest.append(longest_commit_ms(club))
            for room in [room for room in club.app.lobby.rooms.values() if not room.ended]:
                room.end()
        club.store.close()
    return longest


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--cpu-only", action="store_true", help="leave out the real server")
    args = parser.parse_args()
    allow_many_sockets()
    gc.freeze()
    gc.set_threshold(10_000, 10, 10)  # as in the server
    moves = [] if args.cpu_only else over_sockets(args.players, args.rounds)
    for what, times in zip(("time", "the server's CPU"), zip(*moves, strict=True), strict=False):
        median, most = statistics.median(times), max(times)
        print(f"{len(moves)} moves, ms of {what}: {median:.1f} in the median, {most:.1f} at most")
    commits = without_sockets(args.players, args.rounds)
    print("Each round's longest commit, in ms of CPU:", *(f"{ms:.0f}" for ms in commits))
    raise SystemExit(any(move.ms > MOST_MS for move in moves))
