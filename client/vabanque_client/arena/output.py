"""`--csv` and `--records`, and what becomes of a file that cannot be written."""

import itertools
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve
from tqdm import tqdm

from vabanque_protocol.text import printable
from vabanque_system.open_files import why_unwritable

from ..files import write_atomically
from .play.job import Outcome
from .results import record_of

_QUICK_SECONDS = 0.01  # a table that is rewritten in less is rewritten after every game
_TIME_SHARE = 0.02  # of a run, for rewriting a slower one


def warn(text: str) -> None:
    """On standard error, clear of the progress bar."""
    tqdm.write(printable(text), file=sys.stderr)


class WriteErrors:
    """Owns the writes that have failed. Play goes on, since a spreadsheet may just hold a file."""

    def __init__(self) -> None:
        self.open: dict[Path, str] = {}  # the message of each failure that still stands

    @contextmanager
    def writing(self, path: Path, repairs: bool = True) -> Iterator[None]:
        """`repairs` says that success makes up for earlier failures at this path."""
        try:
            yield
        except OSError as error:
            message = f"Cannot write {error.filename or path}: {why_unwritable(error)}."
            if path not in self.open:
                warn(f"{message} The arena goes on.")
            self.open.setdefault(path, message)
        else:
            if repairs:
                self.open.pop(path, None)


class Rewriter:
    """Owns the time spent on rewriting a table, so that a game's cost does not grow with it."""

    def __init__(self, rewrite: Callable[[], object]) -> None:
        self._rewrite = rewrite
        self._due = 0.0

    def if_due(self) -> None:
        if time.monotonic() < self._due:
            return
        began = time.thread_time()
        self._rewrite()
        spent = time.thread_time() - began
        self._due = time.monotonic() + (spent / _TIME_SHARE if spent > _QUICK_SECONDS else 0)


def check_writable(csv: Path | None, records: Path | None) -> None:
    """Before the first game, and without touching what is there. Raises `OSError`."""
    if records:
        records.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=records).close()
    if csv:
        csv.open("a").close()


def warn_of_replacing(csv: Path | None) -> None:
    if csv and csv.is_file() and csv.stat().st_size:
        warn(
            f"Warning: this run replaces the table in {csv}. "
            "To keep results and go on from them, use --league DIR."
        )


def write_csv(path: Path, text: str) -> None:
    """Whole or not at all. Raises `OSError`."""
    path = path.resolve()
    if path.is_file():
        write_atomically(path, text)
    else:  # a pipe or a device must not be replaced
        path.write_text(text, encoding="utf-8", newline="")


def record_name(game: str, number: int) -> str:
    return f"{game}-{number:05}.json"


def log_name(record: str, seat: int) -> str:
    return f"{record.removesuffix('.json')}-seat-{seat}.log"


def keep_record(folder: Path, number: int, outcome: Outcome) -> None:
    """With a log for each seat that had a fault. Never over an earlier file. Raises `OSError`."""
    record = record_of(outcome)
    paths = (folder / record_name(record.game, n) for n in itertools.count(number))
    path = next(path for path in paths if not path.exists())
    seats = list(zip(record.names, outcome.conduct, strict=True))
    names = [f"random for {label}" if conduct.disqualified else label for label, conduct in seats]
    write_atomically(path, evolve(record, names=names).dumps())
    for seat, (label, conduct) in enumerate(seats):
        if conduct.fault:
            text = f"{label}: {conduct.fault.text}\n{conduct.log or conduct.error_output}\n"
            path.with_name(log_name(path.name, seat)).write_text(text, encoding="utf-8")
