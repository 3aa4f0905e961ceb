"""This benchmark measures what the sandbox adds to a game, and a second cluster worker's gain.

The games are whole games of Riffifi for four. The entrants move at random and at once, so starting
them is as large a part of a game as it can be. The sides take turns, after a warm-up. Each figure
is a median.

`sandbox` needs bubblewrap, and times three pairs of games for each of `--runs`. One entrant fills
all four seats.

`cluster` times runs of eight games on one Dask worker and on two. Each worker is held to one core.
On a machine with two cores, the scheduler and the arena share those.
"""

import argparse
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from support.dask_rig import DaskCluster
from vabanque_client.arena.play.job import Entrant, GameJob
from vabanque_client.arena.play.runner import GameRunner, add_flags, open_runner

_EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "bot.py"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_CLASS = "class Bot:\n    def move(self, turn):\n        return turn.rng.choice(turn.legal)\n"


def running(*flags: str) -> AbstractContextManager[GameRunner]:
    parser = argparse.ArgumentParser()
    add_flags(parser.add_argument)
    return open_runner(parser.parse_args([*flags, "--turn-ms", "10000"]), threading.Event())


def seconds_a_game(runner: GameRunner, entrant: Entrant, games: int) -> float:
    job = GameJob("riffifi", {}, [entrant] * 4, runner.settings)
    began = time.perf_counter()
    for _, outcome in runner.play_all(enumerate([job] * games)):
        assert not any(seat.fault for seat in outcome.conduct), outcome.conduct
    return (time.perf_counter() - began) / games


def compare(sides: Sequence[GameRunner], entrant: Entrant, games: int, runs: int) -> list[float]:
    """Return each side's median seconds a game, and the median of their ratio."""
    for side in sides:
        seconds_a_game(side, entrant, min(games, 2))
    pairs = [[seconds_a_game(side, entrant, games) for side in sides] for _ in range(runs)]
    return [
        statistics.median(column) for column in zip(*[(a, b, b / a) for a, b in pairs], strict=True)
    ]


def sandbox(entrants: Sequence[Entrant], runs: int) -> None:
    with running() as plain, running("--sandbox") as boxed:
        for entrant in entrants:
            without, within, ratio = compare([plain, boxed], entrant, 1, 3 * runs)
            print(
                f"Four of {entrant.label}: {1000 * without:.0f} ms a game, "
                f"{1000 * within:.0f} ms in the sandbox: {ratio - 1:+.1%}",
                flush=True,
            )


def cluster(entrant: Entrant, folder: Path, runs: int) -> None:
    cores = sorted(os.sched_getaffinity(0))
    for name in ("one", "two"):
        (folder / name).mkdir()
    with closing(DaskCluster(folder / "one")) as one, closing(DaskCluster(folder / "two")) as two:
        for rig, core in ((one, cores[0]), (two, cores[0]), (two, cores[1])):
            rig.add_worker(["taskset", "--cpu-list", str(core)])
        with running("--cluster", two.address) as pair, running("--cluster", one.address) as single:
            both, alone, ratio = compare([pair, single], entrant, 8, runs)
    print(f"One worker: {alone:.2f} s a game; two: {both:.2f} s: {ratio:.2f} times as fast")


def stop(number: int, _frame: object) -> None:
    """Exit, and ignore a second signal, as from `timeout`, while the clusters close."""
    for each in _STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


if __name__ == "__main__":
    flags = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    flags.add_argument("part", nargs="?", choices=["sandbox", "cluster"], help="only this")
    flags.add_argument("--runs", type=int, default=3)
    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
    args = flags.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "bot.py")
        file.write_text(_CLASS)
        own = Entrant.of_class("a class", file)
        words = [sys.executable, str(_EXAMPLE), "{address}", "{room}"]
        if args.part != "cluster":
            sandbox([own, Entrant.of_command("examples/bot.py", words)], args.runs)
        if args.part != "sandbox":
            cluster(own, Path(scratch), args.runs)
