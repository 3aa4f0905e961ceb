"""This benchmark runs ten standing bots on the ladder, and measures what that costs people.

    python benchmarks/ladder.py                # an hour
    python benchmarks/ladder.py --minutes 2    # the waits alone, in under three minutes

The bots are real `vabanque-bot --stay --ladder` processes on this machine, with the usual rest.
Three play `random`, three `greedy`, two `steady` and two `expert`. They play both games.

A second server has no ladder. On each, four people make ten moves a second, and one more plays
three house experts. A wait runs from a move to the next `turn`. The bots share the machine with
both servers, so the waits are also taken for 20 seconds before the bots start.

People play the same number of moves on both servers. So the difference between the two databases is
the ladder's growth.

At the end, the ratings of each strategy's bots are averaged, and listed beside the house's. Their
order is checked against 400 other games of each kind, at tables drawn from the same ten bots, with
an expert that does not search. A pair is clear if one comes ahead of the other in two games of
three. A run of under ten minutes leaves the ratings out.
"""

import argparse
import itertools
import os
import random
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import vabanque
from support.rig import COMMANDS, Client, Message, Server, close_all, open_table, wait_for
from vabanque_protocol import STRATEGIES
from vabanque_protocol.games import GAMES

BOTS = {"random": 3, "greedy": 3, "steady": 2, "expert": 2}
BEFORE = 20
MOVE_EVERY = 0.1
EXPERTS_EVERY = 40  # of the people's moves
LONGEST = {"rounds": 20}
STRENGTH_GAMES = 400
CLEARLY = 2 / 3

Ahead = dict[tuple[str, str], float]
Waits = defaultdict[tuple[str, str], list[float]]


def people_moves(port: int) -> Iterator[float]:
    """Make one move at a table of four for each item, and yield the wait for the next turn."""
    while True:
        people = open_table(port, "riffifi", **LONGEST)  # type: ignore[arg-type]
        pushes = [wait_for(person, "turn", "update") for person in people]
        while pushes[0]["type"] != "game_over":
            began, mover = time.perf_counter(), pushes[0]["to_move"][0]
            people[mover].answer(pushes[mover])
            pushes = [wait_for(person, "turn", "update", "game_over") for person in people]
            yield time.perf_counter() - began
        close_all(people)


def expert_moves(port: int) -> Iterator[float]:
    """Make one move against three house experts for each item, and yield their mean wait."""
    solo = Client(port, updates=False)
    while True:
        settings = {"game": "riffifi", "players": 4, "options": LONGEST, "rated": False}
        room = solo.ask(type="create", **settings)["room"]
        for _ in range(3):
            solo.ask(type="add_bot", room=room, strategy="expert")
        push = wait_for(solo, "turn")
        while push["type"] == "turn":
            began, step = time.perf_counter(), push["step"]
            solo.answer(push)
            push = wait_for(solo, "turn", "game_over")
            if moves := push["step"] - step - 1:
                yield (time.perf_counter() - began) / moves


def play(tables: dict[str, tuple[Iterator[float], ...]], seconds: float, waits: Waits) -> None:
    """Play on each server in turn, so that the machine's noise meets both alike."""
    end, order = time.monotonic() + seconds, list(tables)
    for count in itertools.count():
        order.reverse()  # the first move after a sleep is the slower
        for label in order:
            people, experts = tables[label]
            waits["a person's move", label].append(next(people))
            if count % EXPERTS_EVERY == 0:
                waits["a house expert's move", label].append(next(experts))
        if time.monotonic() > end:
            return
        time.sleep(MOVE_EVERY)


def start_bots(port: int, home: str, flags: list[str], stack: ExitStack) -> None:
    environment = {**os.environ, "VABANQUE_HOME": home}
    for strategy, count in BOTS.items():
        for number in range(1, count + 1):
            command = [str(COMMANDS / "vabanque-bot"), f"127.0.0.1:{port}", "--stay", "--ladder"]
            command += ["--strategy", strategy, "--name", f"{strategy} {number}", *flags]
            bot = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
            stack.enter_context(bot)
            stack.callback(bot.kill)
    client, deadline = Client(port), time.monotonic() + 120
    while len(client.ask(type="list_programs", game="riffifi")["programs"]) < sum(BOTS.values()):
        if time.monotonic() > deadline:
            raise TimeoutError("the bots have not all come")
        time.sleep(0.2)
    close_all([client])


def print_waits(waits: Waits) -> None:
    print(f"{'Wait, in ms':<46}{'count':>7}{'median':>9}{'99%':>9}")
    for (what, label), times in sorted(waits.items()):
        median, late = statistics.median(times), sorted(times)[int(0.99 * len(times))]
        print(f"{f'{what}, {label}':<46}{len(times):>7}{1000 * median:>9.2f}{1000 * late:>9.2f}")


def strengths(game: str, games: int) -> Ahead:
    """Return how often the second of each two strategies comes ahead of the first."""
    rng, results = random.Random(1), defaultdict(list)
    for seed in range(games):
        table = rng.choices(list(BOTS), list(BOTS.values()), k=4)
        bots = [vabanque.HouseBot(name, think_ms=0) for name in table]
        seats = list(zip(table, vabanque.play(game, bots, seed=seed).scores, strict=True))
        for (one, score), (other, others_score) in itertools.permutations(seats, 2):
            results[one, other].append((others_score > score) + (others_score == score) / 2)
    return {pair: statistics.fmean(results[pair]) for pair in itertools.combinations(STRATEGIES, 2)}


def print_ratings(game: str, listed: Message, ahead: Ahead) -> None:
    shares = ", ".join(f"{other} over {one} {share:.0%}" for (one, other), share in ahead.items())
    print(f"{game}, strength: {shares}")
    for label, rows in ("standing bots", listed["programs"]), ("the house", listed["house"]):
        groups = {name: [r for r in rows if r["name"].startswith(name)] for name in STRATEGIES}
        means = {name: statistics.fmean(r["rating"] for r in groups[name]) for name in groups}
        clear = [pair for pair, share in ahead.items() if max(share, 1 - share) >= CLEARLY]
        right = sum((means[b] > means[a]) == (ahead[a, b] > 0.5) for a, b in clear)
        print(f"{game}, {label}: {right} of {len(clear)} clear pairs are in order")
        for name, group in groups.items():
            each = ", ".join(f"{row['rating']} in {row['games']} games" for row in group)
            print(f"  {name:<8}{means[name]:6.0f}  ({each})")


def stored(data: Path) -> tuple[int, int]:
    """Return the bytes of a stopped server's database, and its ended games."""
    with closing(sqlite3.connect(data / "vabanque.sqlite3")) as database:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        games = database.execute("SELECT count(*) FROM results").fetchone()[0]
        return database.execute(query).fetchone()[0], games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rest", metavar="SECONDS", help="the bots' rest, for a busier ladder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with ExitStack() as stack:
            servers = {}
            for label in "with the ladder", "without it":
                servers[label] = Server(str(Path(folder, label)))
                stack.callback(servers[label].kill)
            tables: dict[str, tuple[Iterator[float], ...]] = {
                label: (people_moves(server.port), expert_moves(server.port))
                for label, server in servers.items()
            }
            play(tables, 0, defaultdict(list))  # the house bots' processes start
            before: Waits = defaultdict(list)
            play(tables, BEFORE, before)
            waits: Waits = defaultdict(list)
            for (what, _), times in before.items():
                waits[what, "before any bot"] += times

            port, used = servers["with the ladder"].port, [s.cpu() for s in servers.values()]
            start_bots(port, folder, ["--rest", args.rest] if args.rest else [], stack)
            play(tables, 60 * args.minutes, waits)
            cpu = [server.cpu() - old for server, old in zip(servers.values(), used, strict=True)]
            print_waits(waits)
            print(f"The server's CPU seconds: {cpu[0]:.1f} with the ladder, {cpu[1]:.1f} without")
            print(f"The machine's load at the end: {os.getloadavg()[0]:.1f}")
            client = Client(port)
            listed = {game: client.ask(type="list_programs", game=game) for game in GAMES}
        (size, games), (plain_size, plain_games) = (stored(Path(folder, each)) for each in servers)
    growth, games = (size - plain_size) / 1000, games - plain_games
    print(f"In {args.minutes:g} minutes: {games} ladder games, and {growth:.0f} kB of database")
    print(f"That is {growth / max(1, games):.1f} kB a game.")
    for game in GAMES if args.minutes >= 10 else ():
        print_ratings(game, listed[game], strengths(game, STRENGTH_GAMES))


if __name__ == "__main__":
    main()
