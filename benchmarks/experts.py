"""Experts under load: 20 rooms on a one-second clock, and the arena on one and two cores."""

import subprocess
import sys
import time

from rig import Client, Message, close_all, drive, running_server


def house_rooms(rooms: int = 20) -> None:
    events: list[Message] = []
    with running_server() as server:
        watchers, began = [Client(server.port) for _ in range(rooms)], time.monotonic()
        for number, watcher in enumerate(watchers):
            game = ("vabanque", "riffifi")[number % 2]
            room = watcher.ask(type="create", game=game, players=4, turn_ms=1000, sit=False)["room"]
            for _ in range(4):
                watcher.ask(type="add_bot", room=room, strategy="expert")
        drive(watchers, lambda _, message: events.extend(message.get("events", [])))
        close_all(watchers)
    late = sum(event["kind"] == "timeout" for event in events)
    print(f"{rooms} rooms of four experts: {late} time-outs, in {time.monotonic() - began:.0f} s")


def arena_seconds(jobs: int) -> float:
    command = [sys.executable, "-c", "from vabanque_client.arena.cli import main; main()"]
    command += ["--game", "vabanque", "--games", "12", "--jobs", str(jobs), "expert", "steady"]
    began = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began


if __name__ == "__main__":
    house_rooms()
    one, two = arena_seconds(1), arena_seconds(2)
    print(
        f"The arena: {one:.1f} s with --jobs 1, {two:.1f} s with 2: {one / two:.2f} times as fast"
    )
