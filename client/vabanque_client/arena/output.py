"""What the arena writes as games end."""

import itertools
import tempfile
from pathlib import Path

from attrs import evolve

from ..files import write_atomically
from .play.job import Outcome


def check_writable(csv: Path | None, records: Path | None) -> None:
    """Before the first game, and without touching what is there. Raises `OSError`."""
    if records:
        records.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=records).close()
    if csv:
        csv.open("a").close()


def write_csv(path: Path, text: str) -> None:
    """Whole or not at all. Raises `OSError`."""
    path = path.resolve()
    if path.is_file():
        write_atomically(path, text)
    else:  # a pipe or a device must not be replaced
        path.write_text(text, encoding="utf-8", newline="")


def keep_record(folder: Path, number: int, outcome: Outcome) -> None:
    """With a log for each seat that had a fault. Never over an earlier file. Raises `OSError`."""
    paths = (folder / f"{outcome.record.game}-{n:05}.json" for n in itertools.count(number))
    path = next(path for path in paths if not path.exists())
    names = [
        f"random for {label}" if conduct.disqualified else label
        for label, conduct in zip(outcome.record.names, outcome.conduct, strict=True)
    ]
    path.write_text(evolve(outcome.record, names=names).dumps(), encoding="utf-8")
    for seat, conduct in enumerate(outcome.conduct):
        if conduct.fault:
            text = f"{outcome.record.names[seat]}: {conduct.fault.text}\n{conduct.error_output}\n"
            path.with_name(f"{path.stem}-seat-{seat}.log").write_text(text, encoding="utf-8")
