"""This benchmark compares server cost per move and connection with boardgame.io's or a commit's.

It needs Linux, and takes 7 minutes in full. The peer is Vabanque on boardgame.io, in boardgameio/
with its load driver. It is installed in a temporary folder, which needs Node.js and npm. `--against
COMMIT` installs that commit there instead, which needs git and uv.

- Four-player games run at once, with a connection for each seat. A separate driver process makes
  random legal moves, with no pause.
- Our server has its default flags. It stores every move, and sends every seat its whole `update`.
  boardgame.io stores nothing, and does not encrypt. It speaks JSON over WebSockets, so our own
  WebSockets are the like of it.
- Under this load our server holds `update`s back for 50 to 100 ms, and sends them with the next
  `turn`. That makes about one `send` call a move, in place of four.
- CPU is the server's user and system time. It leaves out the seating, and a first wave of games to
  warm up. Linux counts it in ticks of 10 ms, so a few `--tables` give only a rough figure.
- The sides take turns, so that other load on the machine falls on all alike. Riffifi and the game
  with watchers come afterwards, with three runs each. A cell is the median, with its range.
- Memory per idle connection is taken at 5,000 connections, and boardgame.io's at 2,000.
- The number of tables that one core holds is extrapolated from 2,000 tables at a person's pace. The
  default `--max-connections` seats only 2,500.

To see where the time goes, run `py-spy record --pid` on the server, and leave out idle threads.
"""

import argparse
import heapq
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

sys.path.append(str(Path(__file__).parents[1]))  # for `scripts`

from scripts.releases import BASELINE, install_baseline
from support.rig import (
    COMMANDS,
    Browser,
    Client,
    Message,
    allow_many_sockets,
    close_all,
    drive,
    open_table,
    running_server,
)
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.match import Match

PEER = Path(__file__).with_name("boardgameio")
PERSONS_PACE = 5  # seconds a move
TABLES = 50  # as in the peer's driver


class Run(NamedTuple):
    """This holds the figures of one run under load."""

    cpu_us: float  # a move
    p99_ms: float
    bytes: float  # a move, to each receiver


def ours(
    game: str,
    tables: int,
    waves: int = 3,
    watchers: int = 0,
    commands: Path = COMMANDS,
    tls: bool = False,
    kind: type[Client] = Client,
) -> Run:
    """Measure our server as the peer's driver does: warmed up, and without the seating."""
    cpu, received, moves = 0.0, 0, 0
    latencies: list[float] = []
    sent: dict[str, float] = {}
    steps: dict[str, int] = {}

    def handle(client: Client, message: Message) -> None:
        if message["type"] == "turn":
            now = time.perf_counter()
            if client.room in sent:
                latencies.append(now - sent[client.room])
            sent[client.room] = now
            client.answer(message)
        elif message["type"] == "game_over":
            steps[client.room] = message["step"]

    encrypted = 4 + watchers if tls else 0
    with running_server(commands=commands) as server:
        for wave in range(waves + 1):
            clients = [
                c
                for _ in range(tables)
                for c in open_table(server.port, game, watchers, encrypted=encrypted, kinds=[kind])
            ]
            time.sleep(0.1)
            before = server.cpu(), sum(client.received for client in clients)
            drive(clients, handle)
            if wave:
                cpu += server.cpu() - before[0]
                received += sum(client.received for client in clients) - before[1]
                moves += sum(steps.values())
            else:
                latencies.clear()
            steps.clear()
            close_all(clients)
    p99 = sorted(latencies)[int(0.99 * len(latencies))]
    return Run(1e6 * cpu / moves, 1000 * p99, received / moves / (4 + watchers))


def install_peer(folder: Path) -> None:
    """Install the peer outside the clone, which so gets no `node_modules` or lock file."""
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("boardgame.io needs Node.js and npm. With --no-peer, only ours is measured.")
    for file in filter(Path.is_file, PEER.iterdir()):
        shutil.copyfile(file, folder / file.name)
    subprocess.run(["npm", "install", "--silent"], cwd=folder, check=True)


def peer(folder: Path, *flags: str) -> Any:
    command = ["node", "load.js", *flags]
    return json.loads(
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    )


def peers_run(folder: Path) -> Run:
    figures = peer(folder)
    keys = ("server_cpu_us_per_move", "latency_p99_ms", "bytes_per_move_per_player")
    return Run(*(figures[key] for key in keys))


def idle_kib(kind: type[Client], tls: bool, connections: int = 5000) -> float:
    with running_server() as server:
        kind(server.port, tls=tls).socket.close()
        time.sleep(1)
        before = server.memory()
        clients = [kind(server.port, tls=tls) for _ in range(connections)]
        time.sleep(1)
        grown = server.memory() - before
        close_all(clients)
    return grown / connections


def paced_load(tables: int = 2000, seconds: float = 20) -> float:
    """Return the share of a core that these tables take when each move takes a person's time."""
    due: list[tuple[float, int, Client, Message]] = []

    def think(client: Client, message: Message) -> None:
        if message["type"] == "turn":
            when = time.monotonic() + random.uniform(0, 2 * PERSONS_PACE)
            heapq.heappush(due, (when, id(client), client, message))

    def tick() -> bool:
        while due and due[0][0] < time.monotonic():
            _, _, client, turn = heapq.heappop(due)
            client.answer(turn)
        return time.monotonic() > end

    with running_server() as server:
        clients = [c for _ in range(tables) for c in open_table(server.port, "vabanque")]
        end = time.monotonic() + 2 * PERSONS_PACE
        drive(clients, think, tick)  # until the moves are evenly spread
        before, end = server.cpu(), time.monotonic() + seconds
        drive(clients, think, tick)
        used = server.cpu() - before
        close_all(clients)
    return used / seconds


def playouts(game: str, games: int = 500) -> float:
    setup, rng, began = Setup.of(game, 4, {}), random.Random(0), time.process_time()
    rules = setup.game
    for _ in range(games):
        position = Match(setup, rules.shuffle(4, setup.options, rng)).position
        while movers := rules.to_move(position):
            move = rng.choice(rules.legal(position, movers[0]))
            position, _ = rules.play(position, movers[0], move)
    return games / (time.process_time() - began)


def spread(values: Sequence[float]) -> str:
    return f"{statistics.median(values):,.0f} ({min(values):,.0f} to {max(values):,.0f})"


def report(name: str, runs: Sequence[Run]) -> float:
    """Print the medians with their ranges, and return that of the CPU."""
    print(f"| {name} |", " | ".join(map(spread, zip(*runs, strict=True))), "|", flush=True)
    return statistics.median(run.cpu_us for run in runs)


def report_idle() -> None:
    with ProcessPoolExecutor(2) as pool:  # at once, since load does not change memory
        kinds, ways = [Client, Client, Browser, Browser], [False, True] * 2
        plain, encrypted, browser, https = pool.map(idle_kib, kinds, ways)
    print(f"Memory per idle connection, at 5,000: {plain:.1f} KiB")
    print(f"The same, encrypted: {encrypted:.1f} KiB")
    print(f"A WebSocket: {browser:.1f} KiB, or {https:.1f} encrypted")


def compare_cpu(
    name: str, theirs: Callable[[], Run], runs: int, tables: int = TABLES, all_ways: bool = False
) -> None:
    """Print the CPU time a move of our server and of another, and the ratio of their medians."""
    sides = {"The working tree": lambda: ours("vabanque", tables)}
    if all_ways:
        sides["The working tree, encrypted"] = lambda: ours("vabanque", tables, tls=True)
        sides["The working tree, WebSockets"] = lambda: ours("vabanque", tables, kind=Browser)
    rounds = [[side().cpu_us for side in (*sides.values(), theirs)] for _ in range(runs)]
    *mine, other = zip(*rounds, strict=True)
    print(f"| Vabanque, {tables} games | CPU a move, µs |")
    print("|---|---|")
    for label, cpu in zip((*sides, name), (*mine, other), strict=True):
        print(f"| {label} | {spread(cpu)} |")
    print()
    for label, cpu in zip(sides, mine, strict=True):
        ratio = statistics.median(cpu) / statistics.median(other)
        print(f"{label}: {ratio:.1%} of {name}'s CPU, or {1 / ratio:.2f} times its moves")


def measure_all(peer_folder: Path | None, runs: int) -> None:
    mine, many, encrypted, browsers, theirs = [], [], [], [], []
    for _ in range(runs):
        mine.append(ours("vabanque", 50))
        many.append(ours("vabanque", 500, 1))
        encrypted.append(ours("vabanque", 50, tls=True))
        browsers.append(ours("vabanque", 50, kind=Browser))
        if peer_folder:
            theirs.append(peers_run(peer_folder))
    print("| Load | CPU a move, µs | p99 to the next turn, ms | Bytes a move, each |")
    print("|---|---|---|---|")
    at_50 = report("Vabanque, 50 games", mine)
    encrypted_at_50 = report("The same, encrypted", encrypted)
    browsers_at_50 = report("The same, over WebSockets", browsers)
    if peer_folder:
        peers_cpu = report("boardgame.io, the same, not encrypted", theirs)
    at_500 = report("Vabanque, 500 games", many)
    report("Riffifi, 50 games", [ours("riffifi", 50) for _ in range(3)])
    report("Vabanque, 1 game, 500 watchers", [ours("vabanque", 1, 3, 500) for _ in range(3)])
    print(f"\nCPU a move at 500 games: {at_500 / at_50:.2f} times that at 50")
    report_idle()
    if peer_folder:
        idle = peer(peer_folder, "--memory")["rss_kib_per_idle_connection"]
        print(f"boardgame.io's, at 2,000: {idle} KiB")
        print(f"Moves per CPU second: {peers_cpu / at_50:.2f} times boardgame.io's")
        print(f"The same, with ours encrypted: {peers_cpu / encrypted_at_50:.2f} times")
        print(f"The same, with ours over WebSockets: {peers_cpu / browsers_at_50:.2f} times")
    for game in GAMES:
        print(f"Random four-player playouts of {game}, rules alone: {playouts(game):,.0f} a second")
    load = paced_load()
    print(f"2,000 tables at {PERSONS_PACE} s a move: {load:.1%} of a core")
    print(f"So one core holds about {2000 / load:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--quick",
        choices=["peer", "baseline", "idle"],
        help="only CPU a move at 50 games, against boardgame.io or against a commit; "
        "or only the memory of an idle connection",
    )
    mode.add_argument("--no-peer", action="store_true", help="all but boardgame.io")
    parser.add_argument("--runs", type=int, default=5, help="of each side that takes turns")
    parser.add_argument(
        "--against",
        "--commit",
        metavar="COMMIT",
        help=f"only CPU a move, against this commit (--quick baseline alone takes {BASELINE})",
    )
    parser.add_argument("--tables", type=int, help=f"games at once, with --against ({TABLES})")
    args = parser.parse_args()
    commit = args.against or (BASELINE if args.quick == "baseline" else None)
    if commit and (args.no_peer or args.quick in ("peer", "idle")):
        parser.error("--against does not go with --no-peer, --quick peer or --quick idle.")
    if args.tables is not None and not commit:
        parser.error("--tables goes with --against.")
    tables = TABLES if args.tables is None else args.tables
    if min(args.runs, tables) < 1:
        parser.error("--runs and --tables must be 1 or more.")
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if commit:
            old = install_baseline(folder, commit).commands
            compare_cpu(commit, lambda: ours("vabanque", tables, commands=old), args.runs, tables)
        elif args.quick == "peer":
            install_peer(folder)
            compare_cpu("boardgame.io", lambda: peers_run(folder), args.runs, all_ways=True)
        elif args.quick == "idle":
            report_idle()
        elif args.no_peer:
            measure_all(None, args.runs)
        else:
            install_peer(folder)
            measure_all(folder, args.runs)


if __name__ == "__main__":
    main()
