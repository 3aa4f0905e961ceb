"""This benchmark measures house experts under load, in three trials of two minutes in all.

- 20 rooms of four experts play on a one-second clock, and their time-outs are counted.
- 50 moves of one table of experts are timed, first alone and then beside 200 other experts.
- The arena plays 12 games of `expert` and `steady`, with `--jobs 1` and then with `--jobs 2`.
"""

import itertools
import subprocess
import sys
import time

from support.rig import Client, Message, close_all, drive, running_server


def watch_experts(port: int, rooms: int, turn_ms: int | None = None) -> list[Client]:
    """Open rooms of four experts, half of each game, and return a watcher for each."""
    watchers = [Client(port) for _ in range(rooms)]
    for number, watcher in enumerate(watchers):
        game = ("vabanque", "riffifi")[number % 2]
        room = watcher.ask(type="create", game=game, players=4, turn_ms=turn_ms, sit=False)["room"]
        for _ in range(4):
            watcher.ask(type="add_bot", room=room, strategy="expert")
    return watchers


def house_rooms(rooms: int = 20) -> None:
    events: list[Message] = []
    with running_server() as server:
        began, watchers = time.monotonic(), watch_experts(server.port, rooms, 1000)
        drive(watchers, lambda _, message: events.extend(message.get("events", [])))
        close_all(watchers)
    late = sum(event["kind"] == "timeout" for event in events)
    print(f"{rooms} rooms of four experts: {late} time-outs, in {time.monotonic() - began:.0f} s")


def beside_a_crowd(rooms: int, moves: int = 50) -> None:
    """Time the moves of one more table. It has the crowd's address, so it shares their queue."""
    times: list[float] = []
    with running_server() as server:
        crowd, (table,) = watch_experts(server.port, rooms), watch_experts(server.port, 1)

        def note(client: Client, message: Message) -> None:
            if client is table and message["type"] == "update":
                times.append(time.monotonic())

        drive([*crowd, table], note, lambda: len(times) > moves)
        close_all([*crowd, table])
    waits = [later - earlier for earlier, later in itertools.pairwise(times[1:])]
    mean = sum(waits) / len(waits)
    print(f"Beside {4 * rooms} experts, a move takes {mean:.2f} s, and {max(waits):.2f} at most")


def arena_seconds(jobs: int) -> float:
    command = [sys.executable, "-c", "from vabanque_client.arena.cli import main; main()"]
    command += ["--game", "vabanque", "--games", "12", "--jobs", str(jobs), "expert", "steady"]
    began = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began


if __name__ == "__main__":
    house_rooms()
    beside_a_crowd(0)
    beside_a_crowd(50)
    one, two = arena_seconds(1), arena_seconds(2)
    print(
        f"The arena: {one:.1f} s with --jobs 1, {two:.1f} s with 2: {one / two:.2f} times as fast"
    )
