"""This benchmark measures how a large league reopens, and a game's cost in it and a small one.

It needs Linux. It stores a league of 100 entrants and 20,000 games, whose results are made up. It
takes the time and the peak memory of `vabanque-arena --league DIR`, which reopens and reports it.
Then it plays real games in that league and in one of 201 games, in turn. Each figure is a median.

It exits 1 at 10 s or 300 MiB, or if a game in the large league takes 1.25 times as long.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from support import league_model as model
from support.rig import COMMANDS
from vabanque_client.arena.league.store import Details, LeagueStore
from vabanque_client.arena.results import SeatResult

MOST_SECONDS, MOST_MIB, MOST_GROWTH = 10, 300, 1.25
FAULT = "it exited with status 1 before the game's end"
TRACE = 'Traceback (most recent call last):\n  File "bot.py", line 9, in move\nIndexError: list'


def arena(league: Path, *flags: object) -> tuple[float, float]:
    """Run the arena, and return its seconds and its peak MiB."""
    began = time.perf_counter()
    words = list(map(str, [COMMANDS / "vabanque-arena", "--league", league, *flags]))
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit("The arena failed.")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def record_file(league: Path, number: int) -> Path:
    return league / "records" / f"riffifi-{number:05}.json"


def build(league: Path, entrants: list[str], games: int) -> None:
    """Make a league of one real game, whose record stands for all, and made-up results."""
    # In memory, since the store waits for the disk after each game.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        store_games(Path(memory), entrants, games)
        shutil.copytree(memory, league)
    for number in range(2, games + 1):
        shutil.copyfile(record_file(league, 1), record_file(league, number))


def store_games(league: Path, entrants: list[str], games: int) -> None:
    arena(league, "--game", "riffifi", "--games", 1, *entrants)
    rng = Random(1)
    strengths = [rng.gauss(0, 1) for _ in entrants]

    def dressed(seat: SeatResult) -> SeatResult:
        seat = seat._replace(score=max(0, seat.score + 40), moves=52, seconds=rng.random())
        if seat.entrant % 25 == 1 and not seat.win and rng.random() < 0.2:
            return seat._replace(score=0, forfeited=True, fault=FAULT, error_output=TRACE)
        return seat._replace(peak_mb=30 + seat.entrant % 17)

    with closing(LeagueStore(league)) as store:
        # The timed runs read no stored record, and packing one for each game would take long.
        for number in range(2, games + 1):
            lineup = rng.sample(range(len(entrants)), 4)
            game = [dressed(seat) for seat in model.play(lineup, strengths, rng, grain=0.1)]
            store.add_game(number, game, Details({}, [seat.error_output for seat in game]))
        store.mark_written(store.unwritten())


def seconds_a_game(league: Path, entrants: list[str], held: int, more: int) -> float:
    """Time games from the first new record to the last, without the opening and the report."""
    arena(league, "--games", held + more, *entrants)
    first, last = (record_file(league, held + n) for n in (1, more))
    return (last.stat().st_mtime - first.stat().st_mtime) / (more - 1)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--entrants", type=int, default=100)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--more", type=int, default=6, help="real games in each timed run")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the leagues in")
    args = parser.parse_args()
    entrants = [f"Student {number + 1}=greedy" for number in range(args.entrants)]
    with tempfile.TemporaryDirectory() as scratch:
        sizes = {Path(args.keep or scratch, "large"): args.games}
        sizes[Path(args.keep or scratch, "small")] = args.games // 100 + 1
        for league, games in sizes.items():
            build(league, entrants, games)
        large, small = sizes
        reports = [arena(large) for _ in range(args.runs)]
        seconds, mib = (statistics.median(each) for each in zip(*reports, strict=True))
        print(
            f"Reopening and reporting {args.games:,} games: {seconds:.1f} s, {mib:.0f} MiB",
            flush=True,
        )
        costs: dict[Path, list[float]] = {league: [] for league in sizes}
        for run in range(args.runs):
            for league, games in sizes.items():
                held = games + run * args.more
                costs[league].append(seconds_a_game(league, entrants, held, args.more))
    for league, games in sizes.items():
        print(f"A game after {games:,}: {1000 * statistics.median(costs[league]):.0f} ms")
    growth = statistics.median(costs[large]) / statistics.median(costs[small])
    passed = seconds < MOST_SECONDS and mib < MOST_MIB and growth < MOST_GROWTH
    sys.exit(0 if passed else "A target was missed.")


if __name__ == "__main__":
    main()
