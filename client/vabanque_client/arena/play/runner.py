"""What the command uses to run games: its flags, and the `Runner` that they describe."""

import argparse
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from vabanque_protocol import cli_args, limits
from vabanque_protocol.cli_args import whole
from vabanque_protocol.games import GAMES
from vabanque_protocol.wire.address import Address

from ...bots.strategies.budget import THINK_MS
from ...net.errors import SessionError
from ...net.local_server import ServerFailed
from . import conformance
from .game import load_problem, play_job, private_server
from .job import START_MS, TURN_MS, ArenaError, Entrant, Job, JobSettings, LoadProblem, Outcome
from .launcher import STOP_SIGNALS
from .tournament import local_executor, run_all

K = TypeVar("K")


def add_flags(add: Callable[..., object]) -> None:
    add(
        "--turn-ms",
        metavar="MS",
        type=whole(limits.SHORTEST_TURN_MS),
        default=TURN_MS,
        help="the clock for each move (default: %(default)s)",
    )
    add(
        "--start-ms",
        metavar="MS",
        type=whole(1),
        default=START_MS,
        help="the time for a program to take its seat (default: %(default)s)",
    )
    cli_args.add_think_flag(add, THINK_MS)
    add("--jobs", metavar="N", type=whole(1, 61), help="games at once (default: 1)")
    cli_args.add_trace_flag(add)


def stop_on_signals() -> threading.Event:
    """An event that Ctrl-C and its like set from now on."""
    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    return stop


@contextmanager
def open_runner(args: argparse.Namespace, stop: threading.Event) -> Iterator["Runner"]:
    """Leaving it ends the games under way. It and the runner raise `ArenaError`.

    Once `stop` is set, the runner's methods return early.
    """
    try:
        with local_executor(args.jobs or 1) as executor, private_server() as server:
            yield Runner(args, executor, server.address, stop)
    except (ServerFailed, SessionError, BrokenExecutor) as error:
        raise ArenaError(str(error)) from None


class Runner:
    """Loads, plays and checks entrants, wherever and however the flags say."""

    def __init__(
        self, args: argparse.Namespace, executor: Executor, server: Address, stop: threading.Event
    ) -> None:
        self.settings = JobSettings(args.turn_ms, args.start_ms, args.think_ms, trace=args.trace)
        self._args = args
        self._executor = executor
        self._server = server
        self._stop = stop

    def load_errors(self, entrants: Sequence[Entrant]) -> list[LoadProblem | None]:
        """For each entrant, in order. After a stop, those not yet tried have none."""
        load = partial(load_problem, settings=self.settings)
        found = dict(run_all(self._executor, load, enumerate(entrants), 4, self._stop))
        return [found.get(number) for number in range(len(entrants))]

    def play_all(self, jobs: Iterable[tuple[K, Job]]) -> Iterator[tuple[K, Outcome]]:
        """Takes a job only when it can start, and yields games as they end."""
        play = partial(play_job, server=self._server)
        return run_all(self._executor, play, jobs, self._args.jobs or 1, self._stop)

    def check(self, entrants: Sequence[Entrant]) -> bool:
        """Prints what `--check` finds. One that cannot load fails, with its error."""
        return all([self._check(entrant) for entrant in entrants])  # noqa: C419

    def _check(self, entrant: Entrant) -> bool:
        failed: set[str] = set()
        remarks: dict[str, None] = {}
        games = [self._args.game] if self._args.game else list(GAMES)
        trials = conformance.trials(entrant, games, self.settings, failed)
        for number, (trial, outcome) in enumerate(self.play_all(trials)):
            conduct = outcome.conduct[trial.seat]
            print(*conformance.verdict(trial, conduct), sep="\n")
            remarks |= dict.fromkeys(conformance.remarks(trial, conduct))
            if conduct.fault:
                failed.add(trial.name)
            if not number and not conduct.took_seat:
                break  # nothing else could be told
        if failed:
            print(*remarks, f"{len(failed)} failed. --trace shows every frame.", sep="\n")
        elif not self._stop.is_set():
            print(*remarks, f"{entrant.label} passes every check.", sep="\n")
        return not failed
