"""This module defines the flags for running games, and the `GameRunner` that they configure."""

import argparse
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Protocol, TypeVar

from attrs import evolve

from vabanque_protocol import cli_args, limits
from vabanque_protocol.cli_args import whole
from vabanque_protocol.games import GAMES

from ...bots.strategies.budget import THINK_MS
from .archives import CannotPack
from .job import (
    START_MS,
    TURN_MS,
    ArenaError,
    Confinement,
    Entrant,
    GameJob,
    JobSettings,
    LoadProblem,
    Outcome,
    ProblemKind,
    Reply,
    StandingResult,
    Task,
)
from .pool import LocalBackend
from .process.executables import runs_module

K = TypeVar("K")
T = TypeVar("T")
R = TypeVar("R")

_SANDBOX_MB = 512
_MOST_AT_ONCE = 1024
_LOADS_AT_ONCE = min(4, os.cpu_count() or 1)


class Backend(Protocol):
    """A backend is the interface of a place where tasks run: this machine, or a cluster."""

    def slots(self) -> int: ...
    def run(self, task: Task) -> Reply: ...
    def close(self) -> None: ...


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
        help="the time for a bot to load and take its seat (default: %(default)s)",
    )
    cli_args.add_think_flag(add, THINK_MS)
    add(
        "--jobs",
        metavar="N",
        type=whole(1, _MOST_AT_ONCE),
        help="games at once (default: 1, or all the threads of a cluster)",
    )
    add("--sandbox", action="store_true", help="show each entrant only its own files and its game")
    add(
        "--memory-mb",
        metavar="N",
        type=whole(1),
        help=f"the most memory for an entrant (default: {_SANDBOX_MB} in a sandbox, else any)",
    )
    add(
        "--cluster", metavar="ADDRESS", type=str.strip, help="play on this Dask scheduler's workers"
    )
    cli_args.add_trace_flag(add)


@contextmanager
def open_runner(
    args: argparse.Namespace, stop: threading.Event, outputs: Iterable[Path] = ()
) -> Iterator["GameRunner"]:
    """Open a runner, whose games end with the context. It and its methods raise `ArenaError`.

    Once `stop` is set, the runner's methods return early. No sandbox shows the `outputs`.
    """
    with ThreadPoolExecutor(_MOST_AT_ONCE) as threads, closing(_backend(args)) as backend:
        runner = GameRunner(args, backend, threads, stop, outputs)
        if args.sandbox:
            runner.try_sandbox()
        yield runner


def _backend(args: argparse.Namespace) -> Backend:
    if args.cluster is not None:
        from .cluster import ClusterBackend

        return ClusterBackend(args.cluster)
    if args.sandbox and sys.platform != "linux":
        raise ArenaError("The sandbox needs Linux. Use WSL, a virtual machine or --cluster.")
    return LocalBackend()


class GameRunner:
    """A game runner loads entrants and plays games on a backend, several at once."""

    def __init__(
        self,
        args: argparse.Namespace,
        backend: Backend,
        threads: Executor,
        stop: threading.Event,
        outputs: Iterable[Path],
    ) -> None:
        self.settings = JobSettings(args.turn_ms, args.start_ms, args.think_ms, trace=args.trace)
        self._args = args
        self._backend = backend
        self._threads = threads
        self._stop = stop
        memory_mb = args.memory_mb or (_SANDBOX_MB if args.sandbox else None)
        self._confinement = Confinement(args.sandbox, memory_mb)
        self._hide(outputs)

    def try_sandbox(self) -> None:
        """Raise `ArenaError` unless a trivial bot loads in the sandbox."""
        probe = Entrant.of_class("probe", Path(__file__).with_name("sandbox") / "probe.py")
        job = GameJob("", {}, [probe], JobSettings(start_ms=60_000))
        task = Task(job, evolve(self._confinement, memory_mb=_SANDBOX_MB), load_only=True)
        for _, reply in self.each(self._run, [(None, task)]):
            if reply.problem:
                cause = reply.problem.text.rpartition("\n")[2]
                raise ArenaError(f"The sandbox cannot run a Python bot: {cause}")

    def load_errors(self, entrants: Sequence[Entrant]) -> list[LoadProblem | None]:
        """Return each entrant's load problem or None. After a stop, untried entrants have None."""
        self._hide(path for entrant in entrants if (path := entrant.folder or entrant.file))
        problems = dict(self.each(self._load, enumerate(entrants), _LOADS_AT_ONCE))
        return [problems.get(index) for index in range(len(entrants))]

    def play_all(self, jobs: Iterable[tuple[K, GameJob]]) -> Iterator[tuple[K, Outcome]]:
        """Yield outcomes as games end. A job is taken from `jobs` only when it can start."""
        return self.each(self.play, jobs)

    def play(self, job: GameJob) -> Outcome:
        outcome = self._run(Task(job, self._confinement)).outcome
        assert outcome
        return outcome

    def try_standing(self, job: GameJob, players: int) -> StandingResult:
        """Try the job's one entrant as a standing bot, at tables of this size."""
        result = self._run(Task(job, self._confinement, standing_players=players)).standing
        assert result
        return result

    def each(
        self, work: Callable[[T], R], items: Iterable[tuple[K, T]], at_least: int = 1
    ) -> Iterator[tuple[K, R]]:
        """Call `work` on `--jobs` items at once. Yield keys and results until done or stopped."""
        waiting = iter(items)
        running: dict[Future[R], K] = {}
        while not self._stop.is_set():
            slots = self._backend.slots()
            at_once = max(at_least, self._args.jobs or slots)
            for key, item in islice(waiting, max(0, at_once - len(running))):
                running[self._threads.submit(work, item)] = key
            if not running:
                return
            # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                key = running.pop(future)
                if not (self._stop.is_set() and future.exception()):
                    yield key, future.result()

    def _hide(self, paths: Iterable[Path]) -> None:
        hidden = self._confinement.hidden | {path.resolve() for path in paths}
        self._confinement = evolve(self._confinement, hidden=hidden)

    def _load(self, entrant: Entrant) -> LoadProblem | None:
        # A typed command is not tried, since its script is known to be there and its games will
        # show its faults. But only a start can tell whether a module is mistyped.
        if entrant.problem or not (entrant.file or entrant.folder or runs_module(entrant.command)):
            return None
        job = GameJob(self._args.game or next(iter(GAMES)), {}, [entrant], self.settings)
        try:
            return self._run(Task(job, self._confinement, load_only=True)).problem
        except CannotPack as error:
            return LoadProblem(ProblemKind.CANNOT_LOAD, str(error))

    def _run(self, task: Task) -> Reply:
        reply = self._backend.run(task)
        if reply.error:
            raise ArenaError(reply.error)
        return reply
