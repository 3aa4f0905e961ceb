"""This benchmark measures what a client that never reads, and 10,000 games, cost the server.

It needs Linux. First a client asks for a long event history 40,000 times and never reads, while
newcomers are timed. Then a new server plays the games, 50 at a time and each with new connections.
Its resident memory is printed as they go.
"""

import argparse
import threading
import time
from contextlib import suppress

from support.rig import Client, close_all, drive, open_table, play_at_once, running_server
from vabanque_protocol.wire.framing import frame


def hoarder() -> None:
    with running_server() as server:
        clients = open_table(server.port, "riffifi")
        steps = [0]

        def play_most(client: Client, message: dict[str, int]) -> None:
            steps[0] = max(steps[0], message.get("step", 0))
            if steps[0] < 159:
                play_at_once(client, message)

        drive(clients, play_most, lambda: steps[0] == 159)
        before = server.memory()

        def ask() -> None:
            with suppress(OSError):
                clients[0].socket.sendall(frame({"type": "join", "room": clients[0].room}) * 40_000)

        threading.Thread(target=ask, daemon=True).start()
        delays, end = [], time.monotonic() + 3
        while (began := time.monotonic()) < end:
            Client(server.port).socket.close()
            delays.append(time.monotonic() - began)
            time.sleep(0.005)
        print(
            f"Asking for the event history 40,000 times and never reading: a peak of "
            f"{(server.memory('VmHWM') - before) / 1024:.1f} MiB more; "
            f"the slowest newcomer waited {1000 * max(delays):.0f} ms"
        )


def churn(games: int) -> None:
    with running_server() as server:
        print(f"At the start: {server.memory() / 1024:.1f} MiB")
        for played in range(50, games + 1, 50):
            tables = (open_table(server.port, ("vabanque", "riffifi")[n % 2]) for n in range(50))
            clients = [client for table in tables for client in table]
            drive(clients, play_at_once)
            close_all(clients)
            if played in (50, games // 10, games):
                time.sleep(3)
                print(f"After {played:,} games: {server.memory() / 1024:.1f} MiB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=10_000)
    games = parser.parse_args().games
    hoarder()
    churn(games)
