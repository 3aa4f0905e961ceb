"""This module spreads long work over processes, and shows its progress on a terminal.

The processes are loky's. They are started anew on every system and never import the main module,
so a script needs no guard. What a script or a notebook defines is sent to them by cloudpickle.
"""

import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import cache
from operator import length_hint
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_JOBS = 60  # Windows can wait for no more processes at once
_AHEAD = 8  # items queued for each process, so that one slow item leaves none idle

_packed = b""  # in a worker: its function


class CannotSend(Exception):
    """The function could not be copied to another process. The message is the cause."""


class WorkerDied(Exception):
    """A process ended in the middle of its work."""


def usable_cores() -> int:
    from loky import cpu_count  # it heeds affinity and a container's limit

    return min(int(cpu_count()), MOST_JOBS)


def map_in_processes(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Yield the function's result for each item, in order. With one job, work in this process.

    Each process gets one copy of the function. Items are taken only a little ahead of the results.
    Raises what the function raises, `CannotSend` and `WorkerDied`.
    """
    if jobs == 1 or not items:
        yield from map(function, items)
        return
    from multiprocessing import Pipe  # these only here, or every bot would start later

    import cloudpickle
    from loky import ProcessPoolExecutor

    try:
        packed = cloudpickle.dumps(function)
    except Exception as error:
        raise CannotSend(f"{type(error).__name__}: {error}") from error
    lifeline, own_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(
        min(jobs, length_hint(items, jobs), MOST_JOBS),
        initializer=_start_worker,
        initargs=(packed, lifeline),
        # Or numpy and PyTorch would start a thread for each core in each process.
        env={"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", "1")},
    )
    queued: deque[Future[R]] = deque()
    try:
        for item in items:
            queued.append(pool.submit(_call, item))
            if len(queued) > _AHEAD * jobs:
                yield queued.popleft().result()
        while queued:
            yield queued[0].result()
            queued.popleft()
    except BrokenExecutor as error:
        raise WorkerDied("A worker process ended early. Did it run out of memory?") from error
    finally:
        pool.shutdown(kill_workers=bool(queued))
        lifeline.close()
        own_end.close()


def with_progress(results: Iterable[R], games: int) -> Iterable[R]:
    """Show a bar that counts the games, if standard error is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        return results
    from tqdm import tqdm  # only here, or every bot would start later

    return tqdm(results, total=games, unit="game", leave=False)


def _start_worker(packed: bytes, lifeline: Any) -> None:
    global _packed
    _packed = packed
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    """Wait for the pipe to close, so that no worker outlives a parent that was killed."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


@cache
def _function() -> Any:
    try:
        return pickle.loads(_packed)
    except Exception as error:
        raise CannotSend(f"{type(error).__name__}: {error}") from error


def _call(item: object) -> Any:
    return _function()(item)
