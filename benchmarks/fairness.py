"""This benchmark times honest games as another address floods the server with each request type.

It needs Linux, and takes 9 minutes. It runs in a network namespace of its own, so none of its
traffic can leave.

- Each scenario has a new server, with its default flags and 1 GiB of address space.
- From one address, 50 games play at full speed, beside a room whose one-second clock nobody
  answers. That room shows how late a time-out comes.
- From another address, a greedy client uses 256 connections for six seconds. It sends one kind of
  request or TLS handshake in its costliest form: see support/greedy_scripts.py. Or it is a slow,
  huge, endless or unread client of HTTP or WebSockets: see support/greedy_web.py.

It exits 1 if a scenario misses a target, which the last column then names.
"""

import argparse
import json
import math
import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))  # for `scripts`

from scripts.releases import install_baseline
from support import archive, club_data, greedy
from support.greedy_scripts import FRAME_SCRIPTS, NEED_A_CLUB, NEED_ENDED_GAMES
from support.greedy_web import WEB_SCRIPTS
from support.honest import Honest
from support.rig import Server, allow_many_sockets

SCRIPTS = FRAME_SCRIPTS | WEB_SCRIPTS
HONEST_ADDRESS, GREEDY_ADDRESS = "192.0.2.1", "192.0.2.2"
MEMORY_CAP = 2**30
ENDED_GAMES = 2048
PREPARATION = 20  # seconds at most
OVERTIME = 10  # seconds for the last wave to end, with the greedy client still at work

MOST_WAIT_MS = 100
MOST_LATE_MS = 100
MOST_MEMORY_MIB = 300

COLUMNS = [
    "Scenario",
    "Honest games ended",
    "p99 to the next turn, ms",
    "Worst time-out, ms late",
    "Peak memory, MiB",
    "Greedy: welcomed",
    "Sent",
    "Served",
    "Refused",
    "Dropped",
    "Read, MiB",
    "Its CPU",
    "Missed",
]


class Peak:
    """This monitor tracks the server's peak memory.

    It polls, since a dead server's peak can no longer be read.
    """

    def __init__(self, server: Server) -> None:
        self.mib = 0.0
        self._server = server
        self._due = 0.0

    def tick(self) -> None:
        if time.monotonic() > self._due:
            self._due = time.monotonic() + 0.1
            self.look()

    def look(self) -> None:
        with suppress(IndexError, OSError):
            self.mib = self._server.memory("VmHWM") / 1024


def be_greedy(crowd: greedy.Crowd, name: str, seconds: float, parent: Connection) -> None:
    """Tell the parent whether the crowd got ready, then flood until told or `seconds` pass."""
    began, rounds = time.monotonic(), greedy.rounds(crowd, SCRIPTS[name])
    next(rounds)
    while crowd.preparing and time.monotonic() < began + PREPARATION:
        next(rounds)
    parent.send(not crowd.preparing)
    deadline = time.monotonic() + seconds
    while not parent.poll() and time.monotonic() < deadline:
        next(rounds)
    parent.send((crowd.tally, time.process_time() / (time.monotonic() - began)))
    parent.recv()  # to exit with "stop" unread would reset the pipe


def contest(server: Server, name: str, seconds: float, ended: list[archive.Ended]) -> bool:
    """Run a scenario, print its row, and return whether it met every target."""
    resource.prlimit(server.process.pid, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    honest, peak = Honest(server.port, HONEST_ADDRESS), Peak(server)
    crowd = greedy.Crowd(server.port, GREEDY_ADDRESS, ended)
    context = multiprocessing.get_context("fork")  # it starts at once, and needs no imports
    ours, theirs = context.Pipe()
    rival = context.Process(target=be_greedy, args=(crowd, name, seconds + OVERTIME, theirs))
    rival.start()
    theirs.close()  # so that a crash of the child ends `recv`
    was_ready = ours.recv()  # or else the preparation could use up the time
    honest.play(seconds, OVERTIME, peak.tick)
    peak.look()
    ours.send("stop")
    tally, cpu = ours.recv()
    rival.join()
    if honest.faults:
        with suppress(subprocess.TimeoutExpired):
            server.process.wait(3)  # a dying server drops its players some time before it exits

    waits = sorted(honest.waits) or [math.inf]
    p99_ms, late_ms = 1000 * waits[int(0.99 * len(waits))], 1000 * honest.late
    targets = {
        "the server died": server.process.poll() is None,
        "games": honest.ended == honest.begun,
        "p99": p99_ms < MOST_WAIT_MS,
        "time-outs": late_ms < MOST_LATE_MS,
        "memory": peak.mib < MOST_MEMORY_MIB,
        "the greedy client never got ready": was_ready and tally.welcomed > 0,
    }
    missed = [target for target, met in targets.items() if not met] + sorted(honest.faults)
    print_row(
        f"`{name}`",
        f"{honest.ended} of {honest.begun}",
        *(f"{n:,.0f}" for n in (p99_ms, late_ms, peak.mib)),
        *(f"{n:,}" for n in (tally.welcomed, tally.sent, tally.served)),
        ", ".join(f"{n:,} `{code}`" for code, n in tally.refused.most_common()) or "0",
        f"{tally.dropped:,}",
        f"{tally.received / 2**20:,.0f}",
        f"{cpu:.0%}",
        ", ".join(missed),
    )
    return not missed


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def run_scenario(name: str, seconds: float, folder: Path) -> bool:
    with tempfile.TemporaryDirectory(dir=folder) as data:
        ended, source = [], "empty"
        if SCRIPTS[name] in NEED_ENDED_GAMES:
            source = "club" if SCRIPTS[name] in NEED_A_CLUB else "data"
            ended = [archive.Ended(*game) for game in json.loads((folder / "ended").read_text())]
        shutil.copytree(folder / source, data, dirs_exist_ok=True)
        os.sync()  # or the server's first checkpoint would stall on writing the whole copy out
        server = Server(data)
        try:
            return contest(server, name, seconds, ended)
        finally:
            server.kill()


def store_ended_games(folder: Path) -> None:
    """Store long ended games, with a player for each greedy connection."""
    baseline, data = install_baseline(folder).commands, folder / "data"
    played = archive.play(data, baseline, "riffifi", greedy.CONNECTIONS // 4, rounds=20)
    (folder / "ended").write_text(json.dumps(archive.multiply(data, played, ENDED_GAMES)))
    Server(str(data)).kill()
    club_data.add_club(shutil.copytree(data, folder / "club"))


def run_in_namespace(names: list[str]) -> int:
    unshare = ["unshare", "--map-root-user", "--net"]
    if not (shutil.which("unshare") and shutil.which("ip")):
        sys.exit("This needs `unshare` and `ip` on the PATH.")
    if subprocess.run([*unshare, "true"]).returncode:
        sys.exit("This needs the right to make a network namespace.")
    steps = ["ip link set lo up"]
    steps += [f"ip address add {ip}/32 dev lo" for ip in (HONEST_ADDRESS, GREEDY_ADDRESS)]
    shell = ["sh", "-c", " && ".join([*steps, 'exec "$@"']), "sh"]
    with tempfile.TemporaryDirectory() as folder:
        # Each folder has its first start, with a new key or a migration, once for all scenarios.
        Server(f"{folder}/empty").kill()
        # Out here, since installing the baseline may need a registry.
        if any(SCRIPTS[name] in NEED_ENDED_GAMES for name in names):
            store_ended_games(Path(folder))
        again = [sys.executable, *sys.argv, "--inside", folder]
        return subprocess.run([*unshare, *shell, *again]).returncode


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--only",
        nargs="+",
        choices=SCRIPTS,
        default=list(SCRIPTS),
        metavar="NAME",
        help="of these scenarios: %(choices)s",
    )
    parser.add_argument("--web", action="store_true", help="only those of HTTP and WebSockets")
    parser.add_argument("--seconds", type=float, default=6, help="for each scenario (default: 6)")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not 2 <= args.seconds <= 60:
        parser.error("--seconds must be from 2, for a time-out to be due, to 60.")
    names = [name for name in args.only if name in WEB_SCRIPTS or not args.web]
    allow_many_sockets()
    if not args.inside:
        sys.exit(run_in_namespace(names))
    print_row(*COLUMNS)
    print("|---" * len(COLUMNS) + "|", flush=True)
    results = [run_scenario(name, args.seconds, args.inside) for name in names]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
