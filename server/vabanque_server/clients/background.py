"""This module defers slow work, so that one request waits for it and not the whole server."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from .client import Client

Retry = Callable[[], None]


class Postponed(Exception):
    """A handler raises this to be called again after slow work.

    The handler must have changed nothing yet. The client's later requests wait too. `start` begins
    the work, and is given a callback that serves the request again.
    """

    def __init__(self, start: Callable[[Retry], None]) -> None:
        self.start = start


class ThreadJob(NamedTuple):
    """A job is `work` for the worker thread, skipped unless `is_needed`. `done` always runs."""

    client: Client
    is_needed: Callable[[], bool]
    work: Callable[[], None]
    done: Callable[[], None]


class ThreadQueue:
    """This queue holds the jobs for the worker thread. Addresses take turns."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._queues: dict[str | None, deque[ThreadJob]] = {}

    def submit(self, job: ThreadJob) -> None:
        self._queues.setdefault(job.client.address, deque()).append(job)
        self._wake()

    def take(self) -> ThreadJob | None:
        """Return the next job. The caller calls its `work`, and then its `done`."""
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
        """Drop the jobs of closed clients, so that reconnecting cannot grow the queue."""
        queues, self._queues = self._queues, {}
        for queue in queues.values():
            for job in queue:
                if job.client.closed:
                    job.done()
                else:
                    self.submit(job)
