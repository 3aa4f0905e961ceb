"""This module writes `--csv` and `--records`, and tracks the files that could not be written."""

import itertools
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import define, evolve
from tqdm import tqdm

from vabanque_protocol.text import printable
from vabanque_system.open_files import why_unwritable

from ..files import write_atomically
from .play.job import Outcome
from .results import record_of

_QUICK_SECONDS = 0.01  # a table that is rewritten in less is rewritten after every game
_TIME_SHARE = 0.02  # the share of a run's time that rewriting a slower table may take


def warn(text: str) -> None:
    """Print to standard error without garbling the progress bar."""
    tqdm.write(printable(text), file=sys.stderr)


class WriteErrors:
    """This class lists failed writes. Play goes on, as a spreadsheet may only have a file open."""

    def __init__(self) -> None:
        self.unresolved: dict[Path, str] = {}  # error messages by path

    @contextmanager
    def writing(self, path: Path, repairs: bool = True) -> Iterator[None]:
        """Catch and record an `OSError`. With `repairs`, success clears an earlier error."""
        try:
            yield
        except OSError as error:
            message = f"Cannot write {error.filename or path}: {why_unwritable(error)}."
            if path not in self.unresolved:
                warn(f"{message} The arena goes on.")
            self.unresolved.setdefault(path, message)
        else:
            if repairs:
                self.unresolved.pop(path, None)


@define(eq=False)
class WriteThrottle:
    """This throttle limits rewrites of a table, so that a game's cost does not grow with it."""

    _rewrite: Callable[[], object]
    _due: float = 0.0

    def if_due(self) -> None:
        if time.monotonic() < self._due:
            return
        began = time.thread_time()
        self._rewrite()
        spent = time.thread_time() - began
        self._due = time.monotonic() + (spent / _TIME_SHARE if spent > _QUICK_SECONDS else 0)


def check_writable(csv: Path | None, records: Path | None) -> None:
    """Raise `OSError` unless the outputs can be written. Existing content is left alone."""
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
    """Write the table, atomically if the path is a regular file. Raises `OSError`."""
    path = path.resolve()
    if path.is_file():
        write_atomically(path, text)
    else:  # a pipe or a device must not be replaced
        path.write_text(text, encoding="utf-8", newline="")


def record_name(game: str, number: int) -> str:
    return f"{game}-{number:05}.json"


def log_name(record: str, seat: int) -> str:
    return f"{record.removesuffix('.json')}-seat-{seat}.log"


def save_record(folder: Path, number: int, outcome: Outcome) -> None:
    """Save a record under an unused name, and a log for each faulty seat. Raises `OSError`."""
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
