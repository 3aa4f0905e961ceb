"""This module writes the host's log on a thread, so that a blocked terminal stalls no game."""

import logging
import queue
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath

from vabanque_protocol.limits import Rate
from vabanque_system import streams

from .clock import Clock
from .rate_limit import Limiter

log = logging.getLogger(__name__)

_LINES_KEPT = 10_000
# For each level, so that no client can fill the host's disk, or hide a warning.
_LINES = Rate(10_000, 20)


def report_bug(error: BaseException, where: str) -> None:
    """Log an exception in one line, without its text, which may hold a secret."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = ", ".join(f"{PurePath(frame.filename).name}:{frame.lineno}" for frame in frames)
    log.error("Internal error in %s: %s at %s.", where, type(error).__name__, places)


class _Queued(logging.Handler):
    """This logging handler queues lines for the writer thread, and drops those that do not fit."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str] = queue.Queue(_LINES_KEPT)
        self._limiter = Limiter(_LINES, Clock(time.monotonic, time.time))
        self._left_out = 0

    def emit(self, record: logging.LogRecord) -> None:
        if not self._limiter.spend(record.levelno) or self.lines.full():
            self._left_out += 1
            return
        line = self.format(record)
        if self._left_out:
            line += f" ({self._left_out:,} lines before this came too fast, and are left out.)"
            self._left_out = 0
        with suppress(queue.Full):
            self.lines.put_nowait(line)

    def write(self) -> None:
        while line := self.lines.get():
            streams.write(sys.stderr, f"{line}\n")


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler = _Queued()
    logging.basicConfig(
        handlers=[handler], level="INFO", format="%(asctime)s %(message)s", datefmt="%F %T"
    )
    writer = threading.Thread(target=handler.write, daemon=True)
    writer.start()
    try:
        yield
    finally:
        with suppress(queue.Full):
            handler.lines.put_nowait("")
        writer.join(1)
