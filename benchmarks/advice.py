"""This benchmark checks that reviews hold up nobody. It takes about two minutes.

One player sits with three house experts, and asks for a hint at every fifth turn. Beside them, four
players move as fast as the experts do. That is timed for 10 seconds on an idle server, and then
while the server works out 12 reviews that were asked at once. All clients have one address.

It also gives the server's CPU time for the first and last pages of the longest game's replay.
"""

import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable

from support.rig import (
    Client,
    Server,
    close_all,
    drive,
    open_table,
    play_at_once,
    running_server,
    wait_for,
)

Times = dict[str, list[float]]


def ended_game(port: int, game: str, **options: object) -> str:
    players = open_table(port, game, **options)  # type: ignore[arg-type]
    drive(players, play_at_once)
    close_all(players)
    return players[0].room


def time_play(port: int, is_over: Callable[[], bool]) -> Times:
    """Play at both tables in turn until `is_over`, and return the seconds that each wait took."""
    times: Times = defaultdict(list)
    options = {"rounds": 20}
    solo, people = Client(port), open_table(port, "riffifi", rounds=20)
    room = solo.ask(type="create", game="riffifi", players=4, options=options, rated=False)["room"]
    for _ in range(3):
        solo.ask(type="add_bot", room=room, strategy="expert")
    pushes = [wait_for(person, "turn", "update") for person in people]
    turn = wait_for(solo, "turn")
    for count in range(190):  # the games have 200 turns for each seat
        if count % 5 == 0:
            began = time.perf_counter()
            solo.send(type="hint", room=room, step=turn["step"])
            wait_for(solo, "hint")
            times["a hint"].append(time.perf_counter() - began)
        began, step = time.perf_counter(), turn["step"]
        solo.answer(turn)
        turn = wait_for(solo, "turn")
        if bot_moves := turn["step"] - step - 1:
            times["a house expert's move"].append((time.perf_counter() - began) / bot_moves)
        for _ in people:
            began, mover = time.perf_counter(), pushes[0]["to_move"][0]
            people[mover].answer(pushes[mover])
            pushes = [wait_for(person, "turn", "update") for person in people]
            times["a player's move"].append(time.perf_counter() - began)
        if is_over():
            break
    close_all([solo, *people])
    return times


def for_seconds(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


def show(title: str, times: Times) -> None:
    print(title)
    for what, waits in times.items():
        median, most = 1000 * statistics.median(waits), 1000 * max(waits)
        print(f"  {what}: {median:.1f} ms in the median, and {most:.1f} at most, of {len(waits)}")


def beside_reviews(port: int) -> None:
    rooms = [ended_game(port, game) for game in ("vabanque", "riffifi", "riffifi")]
    time_play(port, for_seconds(0))  # starts both child processes
    show("On an idle server", time_play(port, for_seconds(10)))
    began, readers = time.monotonic(), [Client(port) for _ in range(12)]
    for number, reader in enumerate(readers):
        reader.ask(type="review", room=rooms[number // 4], seat=number % 4)

    def are_reviews_done() -> bool:
        last = readers[-1]
        last.send(type="ping")
        return "moves" in wait_for(last, "review", "pong")

    times = time_play(port, are_reviews_done)
    show(f"Beside 12 reviews, for {time.monotonic() - began:.0f} s", times)
    for reader in readers[:-1]:
        wait_for(reader, "review")
    close_all(readers)


def longest_replay(server: Server) -> None:
    room, client = ended_game(server.port, "riffifi", rounds=20), Client(server.port)
    text = json.dumps(client.ask(type="get_record", room=room)["record"])

    def cost_ms(**request: object) -> float:
        before = server.settled_cpu_us()
        client.ask(**request)
        return (server.settled_cpu_us() - before) / 1000

    pages = [
        statistics.median(cost_ms(type="get_replay", room=room, start=start) for _ in range(9))
        for start in (0, 760)
    ]
    pieces = [
        cost_ms(type="replay_record", text=text[at : at + 2000], piece=piece, more=more)
        for piece, at in enumerate(range(0, len(text), 2000))
        for more in [at + 2000 < len(text)]
    ]
    print(
        f"20 rounds of Riffifi: {pages[0]:.1f} ms for the first page, {pages[1]:.1f} for the last"
    )
    print(f"  and {pieces[-1]:.1f} ms to check it as a saved record")
    close_all([client])


if __name__ == "__main__":
    with running_server() as running:
        longest_replay(running)
        beside_reviews(running.port)
