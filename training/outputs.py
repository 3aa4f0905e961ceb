"""The files that a run makes for its user. The checkpoint holds all that is in them."""

import csv
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from vabanque_client.bots.strategies import network
from vabanque_client.bots.strategies.network import Weights
from vabanque_system.open_files import why_unwritable

Curve = Sequence[Mapping[str, float]]


def write_outputs(folder: Path, weights: Weights, curve: Curve) -> list[str]:
    """Gives a sentence for each file that it cannot write, such as one open in a spreadsheet."""
    writers: dict[Path, Callable[[Path], None]] = {
        folder / "weights.npz": lambda path: network.save(path, weights),
        folder / "curve.csv": lambda path: _write_curve(path, curve),
    }
    failures = []
    for path, write in writers.items():
        try:
            write(path)
        except OSError as error:
            failures.append(f"Cannot write {path}: {why_unwritable(error)}.")
    return failures


def _write_curve(path: Path, curve: Curve) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(curve[0]))
        writer.writeheader()
        writer.writerows({key: f"{n:.4g}" for key, n in row.items()} for row in curve)
