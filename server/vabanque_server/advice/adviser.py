"""This module decides what the advice process works on, and handles its reports. It does no I/O."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from vabanque_protocol.errors import Code
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.messages import ReviewProgress

from ..clients.outbox import Outbox
from .job_queue import Job, JobQueue

_TRIES = 2


@frozen
class Report:
    """A report is a message from the child. `vabanque_client.review.process` lists the forms."""

    kind: str = ""
    done: int = 0
    total: int = 0
    push: Any = None
    refusal: str | None = None
    failed: bool = False


class Adviser:
    """The adviser keeps the child busy with at most one review and one hint.

    The child works the hint out between two moves of the review, so neither kind starves the other.
    """

    def __init__(self, outbox: Outbox, wake: Callable[[], None]) -> None:
        self.hints = JobQueue("hint", outbox, wake)
        self.reviews = JobQueue("review", outbox, wake)
        self._queues = (self.hints, self.reviews)
        self._outbox = outbox

    @property
    def is_needed(self) -> bool:
        return any(self._queues)

    def take_orders(self) -> list[Map]:
        """Return the messages that the child is due, and count their jobs as running."""
        orders: list[Map] = []
        if (review := self.reviews.running) and not review.clients and not review.is_cancelled:
            review.is_cancelled = True
            orders.append({"kind": "cancel"})
        for queue in self._queues:
            if not queue.running:
                queue.drop_closed()
            if job := queue.start_next():
                orders.append({"kind": queue.kind, "task": job.task})
        return orders

    def receive(self, report: Report) -> None:
        queue = next((queue for queue in self._queues if queue.kind == report.kind), None)
        if queue is None or queue.running is None:
            return
        if report.push:
            queue.succeed(report.push)
        elif report.refusal:
            queue.fail(Code.NOT_ALLOWED, report.refusal)
        elif report.failed:
            _give_up(queue)
        else:
            queue.running.progress = report.done, report.total
            if queue is self.reviews:
                self._announce(queue.running, 0)

    def child_failed(self) -> None:
        """Queue the running jobs again, except one that has now stopped the child twice."""
        if not any(queue.running for queue in self._queues):
            self.take_orders()  # a child that cannot even start must not keep them waiting for ever
        hint = self.hints.running
        is_at_hint = hint is not None and (hint.progress is not None or not self.reviews.running)
        blamed = self.hints if is_at_hint else self.reviews
        if job := blamed.running:
            job.crashes += 1
            if job.crashes >= _TRIES:
                _give_up(blamed)
        for queue in self._queues:
            queue.requeue()

    def sweep(self) -> None:
        """Drop the jobs of clients that have gone, and tell the others their place in the queue."""
        for queue in self._queues:
            queue.drop_closed()
        if self.reviews.running:
            self._announce(self.reviews.running, 0)
        for place, job in enumerate(self.reviews.waiting(), 1):
            self._announce(job, place)

    def clear_cache(self) -> None:
        for queue in self._queues:
            queue.clear_cache()

    def _announce(self, review: Job, place: int) -> None:
        (room, _, seat), (done, total) = review.subject, review.progress or (0, 0)
        if review.announced != (done, total, place):
            review.announced = done, total, place
            assert seat is not None
            data = ReviewProgress(seat, done, total, place, room).encode()
            for client in dict.fromkeys(review.clients):
                self._outbox.send(client, data)


def _give_up(queue: JobQueue) -> None:
    cause = f"The server could not work out this {queue.kind}. Try again, or tell its host."
    queue.fail(Code.INTERNAL_ERROR, cause)
