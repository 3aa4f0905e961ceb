"""Work that would hold up everyone, and so is done while its request waits."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from .client import Client

Retry = Callable[[], None]


class Postponed(Exception):
    """Raised by a handler that has changed nothing yet. Its client's later requests wait too.

    `start` is given a function. Calling that has the request served again, from the beginning.
    """

    def __init__(self, start: Callable[[Retry], None]) -> None:
        self.start = start


class Job(NamedTuple):
    """`work` runs on another thread, if `is_needed` still holds. `done` runs in any case."""

    client: Client
    is_needed: Callable[[], bool]
    work: Callable[[], None]
    done: Callable[[], None]


class Background:
    """Owns the jobs that wait for the worker thread. Addresses take turns."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._queues: dict[str | None, deque[Job]] = {}

    def submit(self, job: Job) -> None:
        self._queues.setdefault(job.client.address, deque()).append(job)
        self._wake()

    def take(self) -> Job | None:
        """The next job to run. The caller calls its `work`, and then its `done`."""
        while self._queues:
            address = next(iter(self._queues))
            queue = self._queues.pop(address)
            job = queue.popleft()
            if queue:
                self._queues[address] = queue
            if not job.client.closed and job.is_needed():
                return job
            job.done()
        return None

    def drop_closed(self) -> None:
        """Or a client that reconnects in a loop could make the queue grow without end."""
        queues, self._queues = self._queues, {}
        for queue in queues.values():
            for job in queue:
                if job.client.closed:
                    job.done()
                else:
                    self.submit(job)
