"""Runs a tournament's games on an executor."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from typing import Any, TypeVar

from .launcher import STOP_SIGNALS

K = TypeVar("K")
T = TypeVar("T")
R = TypeVar("R")


def run_all(
    executor: Executor,
    work: Callable[[T], R],
    jobs: Iterable[tuple[K, T]],
    at_once: int,
    stop: threading.Event,
) -> Iterator[tuple[K, R]]:
    """Yields games as they end, until all have or `stop` is set."""
    waiting = iter(jobs)
    running: dict[Future[R], K] = {}
    while not stop.is_set():
        for key, job in itertools.islice(waiting, at_once - len(running)):
            running[executor.submit(work, job)] = key
        if not running:
            return
        # With a time limit, since on Windows a wait without one is deaf to Ctrl-C.
        for future in wait(running, 0.1, FIRST_COMPLETED).done:
            key = running.pop(future)
            if not (stop.is_set() and future.exception()):
                yield key, future.result()


def local_executor(jobs: int) -> Executor:
    if jobs == 1:
        return ThreadPoolExecutor(1)
    return _Workers(jobs, multiprocessing.get_context("spawn"), _begin_worker)


class _Workers(ProcessPoolExecutor):
    """A process pool whose workers start with Ctrl-C blocked."""

    def submit(self, *job: Any, **more: Any) -> Future[Any]:
        """This may start a worker, which must not hear Ctrl-C until it is ready for it."""
        _mask(block=True)
        try:
            return super().submit(*job, **more)
        finally:
            _mask(block=False)


def _mask(block: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if block else signal.SIG_UNBLOCK, [signal.SIGINT])


def _begin_worker() -> None:
    """A worker's game ends when the server does, so it need not heed a signal itself."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)  # unlike SIG_IGN, entrants do not inherit this
    _mask(block=False)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    time.sleep(2)  # for the game under way to end its entrants
    os._exit(1)
