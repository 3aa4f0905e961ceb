"""This module queues one kind of job for the advice process, fairly, and caches the results."""

import hashlib
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeVar

from attrs import Factory, define, field

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.wire.messages import Error

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..quota import CountQuota

T = TypeVar("T")
Kind = Literal["hint", "review"]

_CACHED = 256


class Subject(NamedTuple):
    """A subject says what a job is about, so that its clients can tell its pushes from others."""

    room: str | None  # None for an uploaded record
    step: int | None = None
    seat: int | None = None

    def error(self, code: Code, message: str) -> bytes:
        return Error(code, message, self.room, self.step, self.seat).encode()


@define(eq=False)
class Job:
    """A job is one hint or review to work out, for all who asked for it."""

    key: bytes
    subject: Subject
    task: bytes = field(repr=False)  # all that the child is given
    clients: list[Client] = Factory(list)  # one entry for each request
    crashes: int = 0
    is_cacheable: bool = True
    is_cancelled: bool = False  # the child has been told to stop
    progress: tuple[int, int] | None = None  # done and total, once the child has reported
    announced: object = None  # the progress that its clients were last sent


class JobQueue:
    """This queue runs one job at a time. Addresses take turns, and so do the clients of each."""

    def __init__(self, kind: Kind, outbox: Outbox, wake: Callable[[], None]) -> None:
        self.kind = kind
        self.running: Job | None = None
        self._outbox = outbox
        self._wake = wake
        self._jobs: dict[bytes, Job] = {}
        # In the order of their turns. A job stays here while it runs.
        self._turns: dict[str | None, dict[Client, list[Job]]] = {}
        self._requests = CountQuota(f"{kind}s", limits.ADVICE_WAITING)
        self._cache: OrderedDict[bytes, bytes] = OrderedDict()

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(self, client: Client, subject: Subject, task: bytes, reply: bytes) -> None:
        """Send `reply`, and later the result or an error. Raises `Refusal` if the queue is full."""
        key = hashlib.sha256(task).digest()
        if key in self._cache:
            self._cache.move_to_end(key)
            self._outbox.send(client, reply)
            self._outbox.send(client, self._cache[key])
            return
        self._check_space(client)
        self._outbox.send(client, reply)
        job = self._jobs.setdefault(key, Job(key, subject, task))
        job.clients.append(client)
        job.announced = None
        self._turns.setdefault(client.address, {}).setdefault(client, []).append(job)
        self._requests.add(client.address)
        self._wake()

    def start_next(self) -> Job | None:
        """Make the next job the running one, unless one is running or none waits."""
        if self.running or not self._jobs:
            return None
        self.running = next(self.waiting())
        return self.running

    def waiting(self) -> Iterator[Job]:
        """Yield the jobs that wait, in the order in which they will run unless more come."""
        seen = {self.running}
        for job in _round_robin(_round_robin(own.values()) for own in self._turns.values()):
            if job not in seen:
                seen.add(job)
                yield job

    def succeed(self, push: bytes) -> None:
        """End the running job with its result."""
        if self.running and self.running.is_cacheable:
            self._cache[self.running.key] = push
            if len(self._cache) > _CACHED:
                self._cache.popitem(last=False)
        self._finish(push)

    def fail(self, code: Code, message: str) -> None:
        """End the running job with an error."""
        if self.running:
            self._finish(self.running.subject.error(code, message))

    def requeue(self) -> None:
        """Have the running job wait again. It keeps its turn."""
        if self.running:
            self.running.progress = None
        self.running = None

    def withdraw(self, client: Client, room: str | None, cause: str) -> None:
        """End a client's requests about one room with an error."""
        for job in [job for job in self._jobs_of(client) if job.subject.room == room]:
            self._outbox.send(client, job.subject.error(Code.NOT_ALLOWED, cause))
            self._remove(client, job)

    def drop_closed(self) -> None:
        for client in [client for own in self._turns.values() for client in own if client.closed]:
            for job in list(self._jobs_of(client)):
                self._remove(client, job)

    def clear_cache(self) -> None:
        """Empty the cache, and keep the jobs under way out of it."""
        self._cache.clear()
        for job in [*self._jobs.values(), *filter(None, [self.running])]:
            job.is_cacheable = False

    def _check_space(self, client: Client) -> None:
        if len(self._jobs_of(client)) >= limits.ADVICE_PER_CONNECTION:
            cause = f"You are waiting for {limits.ADVICE_PER_CONNECTION} {self.kind}s already"
        elif not self._requests.allows(client.address):
            cause = f"Too many {self.kind}s are waiting to be worked out"
        else:
            return
        raise Refusal(Code.RATE_LIMITED, f"{cause}. Ask again in a little while.")

    def _jobs_of(self, client: Client) -> list[Job]:
        return self._turns.get(client.address, {}).get(client, [])

    def _finish(self, push: bytes) -> None:
        if job := self.running:
            for client in list(job.clients):
                self._outbox.send(client, push)
                self._remove(client, job)
        self.running = None
        self._wake()

    def _remove(self, client: Client, job: Job) -> None:
        own = self._turns[client.address]
        own[client].remove(job)
        if job is self.running:  # the turn is used up, even if the client did not stay for its end
            own[client] = own.pop(client)
            self._turns[client.address] = self._turns.pop(client.address)
        if not own[client]:
            del own[client]
        if not own:
            del self._turns[client.address]
        self._requests.remove(client.address)
        job.clients.remove(client)
        if not job.clients:
            del self._jobs[job.key]
            self._wake()


def _round_robin(sources: Iterable[Iterable[T]]) -> Iterator[T]:
    """Yield the first item of each source, then the second of each, and so on."""
    iterators = deque(map(iter, sources))
    while iterators:
        iterator = iterators.popleft()
        for item in iterator:
            yield item
            iterators.append(iterator)
            break
