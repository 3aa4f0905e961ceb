"""This benchmark times `standings`, `history` and `get_player` at 100,000 games, 5,000 members.

It needs Linux. The results and ratings are made up. One member sits in every fifth game, and one
house strategy in every second. A request's figure is the server's mean CPU time over 100 requests,
and the start-up's is the median of five.

It exits 1 if a kind of request takes 5 ms or more.
"""

import argparse
import random
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from support import archive, club_data
from support.club_data import BUSY, GAME, MEMBERS, STRATEGY
from support.rig import COMMANDS, Client, Message, Server

GAMES = 100_000
STARTS = 5
SAMPLES = 100
MOST_MS = 5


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


def main() -> None:
    argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    ).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        ended = archive.multiply(data, archive.play(data, COMMANDS, GAME, 4), GAMES)
        club_data.add_club(data)
        server = Server(folder)
        try:
            sys.exit(0 if measure(server, ended) else f"A request took over {MOST_MS} ms.")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
