"""The host's log. A thread writes it, so that a stalled terminal or pipe stalls no game."""

import logging
import os
import queue
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath

log = logging.getLogger(__name__)

_LINES_KEPT = 10_000


def report_bug(error: BaseException, where: str) -> None:
    """In one line, and without the error's text, which may hold a secret."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = ", ".join(f"{PurePath(frame.filename).name}:{frame.lineno}" for frame in frames)
    log.error("Internal error in %s: %s at %s.", where, type(error).__name__, places)


class _Queued(logging.Handler):
    """Owns the lines that are yet to be written. It drops what does not fit."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str] = queue.Queue(_LINES_KEPT)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self.lines.put_nowait(self.format(record))

    def write(self) -> None:
        while line := self.lines.get():
            # Not through sys.stderr, whose lock a blocked thread would hold at exit.
            with suppress(OSError):
                os.write(2, f"{line}\n".encode(sys.stderr.encoding, "replace"))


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
