"""This benchmark times `standings`, `history` and `get_player` at 100,000 games, 5,000 members.

It needs Linux. The results and ratings are made up. One member sits in every fifth game, and one
house strategy in every second. A request's figure is the server's mean CPU time over 100 requests,
and the start-up's is the median of five.

It exits 1 if a kind of request takes 5 ms or more.

With --host, it runs the host's commands at 200,000 games instead, while a table plays without a
break. `forget` takes the member of every fifth game. It exits 1 if a move waits over half a second,
or if the name is left in the folder. It needs 3 GB of temporary space.
"""

import argparse
import itertools
import mmap
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from support import archive, club_data
from support.club_data import BUSY, GAME, MEMBERS, STRATEGY
from support.rig import COMMANDS, Client, Message, Server, close_all, drive, open_table

GAMES = 100_000
STARTS = 5
SAMPLES = 100
MOST_MS = 5
HOST_GAMES = 200_000
LONGEST_WAIT = 0.5


def requests(ended: list[archive.Ended]) -> dict[str, Callable[[], Message]]:
    def deep(**fields: str) -> Message:
        return {"type": "history", "before": random.choice(ended[200:10_000]).room, **fields}

    standings = {"type": "standings", "game": GAME}
    return {
        "`standings`, the first page": lambda: standings,
        "`standings`, the last page": lambda: {**standings, "start": MEMBERS - 100},
        "`history`": lambda: {"type": "history"},
        "`history` of a busy member": lambda: {"type": "history", "name": BUSY},
        "`history`, among the oldest tenth": deep,
        "The same, of a busy member": lambda: deep(name=BUSY),
        "`get_player`, a busy member": lambda: {"type": "get_player", "name": BUSY},
        "`get_player`, a house strategy": lambda: {"type": "get_player", "name": STRATEGY},
    }


def cpu_ms(server: Server, client: Client, request: Message) -> float:
    before = server.settled_cpu_us()
    reply = client.ask(**request)
    used = server.settled_cpu_us() - before
    if not (reply.get("rows") or reply.get("games")):
        sys.exit(f"The reply to {request} is empty, so it measures nothing.")
    return used / 1000


def measure(server: Server, ended: list[archive.Ended]) -> bool:
    """Print the figures, and return whether every request met the target."""
    start = statistics.median(server.restart_ms() for _ in range(STARTS))
    print(f"Start-up: {start:,.0f} ms, to {server.memory() / 1024:,.0f} MiB\n")
    print("| Request | Mean CPU, ms | Most, ms |\n|---|---|---|")
    client, means = Client(server.port, club_data.token(1)), []
    for label, request in requests(ended).items():
        costs = [cpu_ms(server, client, request()) for _ in range(SAMPLES)]
        means.append(statistics.mean(costs))
        print(f"| {label} | {means[-1]:.2f} | {max(costs):.2f} |", flush=True)
    return max(means) < MOST_MS


def waits_during(server: Server, command: list[str]) -> list[float]:
    """Play games until a command has ended, and return the seconds from each turn to the next."""
    times = [time.perf_counter()]

    def answer(client: Client, message: Message) -> None:
        if message["type"] == "turn":
            times.append(time.perf_counter())
            client.answer(message)

    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            table = open_table(server.port, GAME)
            drive(table, answer)
            close_all(table)
    if process.returncode:
        sys.exit(f"{command} failed, so it measures nothing.")
    return [after - before for before, after in itertools.pairwise(times)]


def holds(data: Path, text: bytes) -> bool:
    for path in data.iterdir():
        if path.stat().st_size:
            with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as view:
                if view.find(text) >= 0:
                    return True
    return False


def measure_host(server: Server, data: Path) -> bool:
    """Print the figures, and return whether no move waited too long."""
    print("| Command | Seconds | Moves meanwhile | Longest wait, ms |\n|---|---|---|---|")
    admin, longest = [str(COMMANDS / "vabanque-admin"), "--data", str(data)], 0.0
    output = data.parent / "output"
    for words in (["members"], ["backup", str(output)], ["export", str(output)], ["forget", BUSY]):
        waits = waits_during(server, admin + words)
        output.unlink(missing_ok=True)
        longest = max(longest, *waits)
        figures = f"{sum(waits):.1f} | {len(waits):,} | {1000 * max(waits):.0f}"
        print(f"| `{words[0]}` | {figures} |", flush=True)
    if holds(data, BUSY.encode()):
        sys.exit("The forgotten name is still in the folder.")
    return longest <= LONGEST_WAIT


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--host", action="store_true", help="time moves during the host's commands")
    host = parser.parse_args().host
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        played = archive.play(data, COMMANDS, GAME, 4)
        ended = archive.multiply(data, played, HOST_GAMES if host else GAMES)
        club_data.add_club(data)
        if host:
            club_data.seat_busy_member(data)
        server = Server(str(data))
        try:
            if host:
                sys.exit(0 if measure_host(server, data) else "A move waited too long.")
            sys.exit(0 if measure(server, ended) else f"A request took over {MOST_MS} ms.")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
