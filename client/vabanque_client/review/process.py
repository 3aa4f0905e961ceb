"""This module is the server's child process that works out hints and reviews.

Both standard streams carry frames. An order has the `kind` `hint` or `review` and a packed `task`,
or the `kind` `cancel`, which stops the review under way. The server orders one of each at a time.

A report has its job's `kind`, and one of these. Without a `kind` it is a heartbeat.

- `done` and `total`: the job has begun, or gone on.
- `push`: the result, as the frame that the server passes on.
- `refusal`: a sentence that says why there is none.
- `failed`: it was cancelled, or went wrong.
"""

import logging
import math
import os
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import msgpack

from vabanque_protocol import limits
from vabanque_protocol.games.record import read_record
from vabanque_protocol.validation import Map, structure
from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_protocol.wire.messages import HintPush, Joined, MoveReview, ReviewPush, YourTurn
from vabanque_system.parent_pipe import take_from_stdin

from ..bots.api import turn_of
from ..bots.history import without_marks
from ..bots.records import from_stored
from ..bots.strategies import strategies_of
from .api import Review, review_with_progress
from .hints import hint

log = logging.getLogger(__name__)

_HEARTBEAT = 1.0
_NICENESS = 12  # below the house bots, for whom a whole table waits


class _Cancelled(Exception):
    """This stops a review that nobody waits for any more."""


class _NoExpert(Exception):
    """This says that a game cannot be judged."""


class Worker:
    """The worker serves orders on one thread. A hint is served between two moves of a review."""

    def __init__(self, orders: SimpleQueue[Map]) -> None:
        self._orders = orders

    def run(self) -> None:
        while True:
            _report()
            with suppress(Empty):
                order = self._orders.get(timeout=_HEARTBEAT)
                if order["kind"] != "cancel":  # that review has ended already
                    self._serve(order)

    def _serve(self, order: Map) -> None:
        kind, task = order["kind"], msgpack.unpackb(order["task"])
        _report(kind=kind, done=0, total=0)
        try:
            push = _hint(task) if kind == "hint" else self._review(task)
            _report(kind=kind, push=push.encode())
        except _NoExpert:
            _report(
                kind=kind, refusal="This game has no expert yet, so it has no hints or reviews."
            )
        except _Cancelled:
            _report(kind=kind, failed=True)
        except Exception as error:  # its text could hold a secret of a game under way
            log.error("A %s failed with %s.", kind, type(error).__name__)
            _report(kind=kind, failed=True)

    def _review(self, task: Map) -> ReviewPush:
        record = from_stored(read_record(task["record"]))
        _require_expert(record.game)
        review = review_with_progress(
            record, task["seat"], names=task["names"], progress=self._between_moves
        )
        return review_push(review, task["room"])

    def _between_moves(self, done: int, total: int) -> None:
        _report(kind="review", done=done, total=total)
        for _ in range(self._orders.qsize()):  # no later ones, or hints could stall the review
            order = self._orders.get()
            if order["kind"] == "cancel":
                raise _Cancelled
            self._serve(order)


def review_push(review: Review, room: str | None = None) -> ReviewPush:
    """Convert a review to its message, in which chances are integers."""
    moves = [
        MoveReview(
            step=move.step,
            played=dict(move.played),
            best=dict(move.best),
            loss=math.ceil(move.loss * limits.CERTAIN),  # no mistake may round to 0
            level_loss=_in_units(move.level_loss),
            chance=_in_units(move.chance),
            reason=move.reason,
            points=round(10 * move.points),
            points_text=move.points_text,
        )
        for move in review.moves
    ]
    return ReviewPush(
        seat=review.seat,
        moves=moves,
        start=_in_units(review.start),
        result=_in_units(review.result),
        skipped=review.skipped,
        worst=[move.step for move in review.worst(len(moves))],
        summary=review.summary,
        room=room,
    )


def _hint(task: Map) -> HintPush:
    push = structure(YourTurn, msgpack.unpackb(task["turn"][4:]))
    _require_expert(push.game)
    joined = Joined(push.room, push.game, task["players"], task["options"], turn_ms=0)
    found = hint(turn_of(joined, push, without_marks(push.events)), task["names"])
    chance, fine = _in_units(found.chance), [dict(move) for move in found.fine]
    return HintPush(push.room, push.step, dict(found.move), found.text, chance, fine)


def _require_expert(game: str) -> None:
    if "expert" not in strategies_of(game):
        raise _NoExpert


def _in_units(chance: float) -> int:
    return round(chance * limits.CERTAIN)


def _report(**fields: Any) -> None:
    try:
        sys.stdout.buffer.write(frame(fields))
        sys.stdout.buffer.flush()
    except OSError:  # the server is gone
        os._exit(0)


def _read_orders(pipe: int, orders: SimpleQueue[Map]) -> None:
    """Queue the server's orders, and end the process when the server is gone, even in mid-job."""
    reader = FrameReader.for_client()
    try:
        while data := os.read(pipe, 2**16):
            reader.feed(data)
            while order := reader.read():
                orders.put(order)
    finally:
        os._exit(0)


def main() -> None:
    if sys.platform != "win32":  # there the server sets the priority
        with suppress(OSError):
            os.nice(_NICENESS)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy is not loaded yet, so it starts no others
    logging.basicConfig(format="%(asctime)s Advice: %(message)s", datefmt="%F %T")
    orders: SimpleQueue[Map] = SimpleQueue()
    threading.Thread(target=_read_orders, args=(take_from_stdin(), orders), daemon=True).start()
    Worker(orders).run()


if __name__ == "__main__":
    main()
