"""This module handles the weights a run is given, and the files it makes beside its checkpoint."""

import csv
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

from vabanque_client.bots.strategies import network
from vabanque_client.bots.strategies.network import Weights
from vabanque_system.open_files import why_unwritable

from .growth import Shapes, fits

Curve = Sequence[Mapping[str, float]]


def read_weights(path: Path, shapes: Shapes) -> Weights:
    """Load weights, or raise `ValueError` unless they are this network's, or can grow into it."""
    try:
        weights = network.load(path)
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error):
        raise ValueError(f"{path} is no weights.npz of this trainer, or it is damaged.") from None
    if not fits(weights, shapes):
        raise ValueError(f"{path} holds the weights of another game, or of a larger network.")
    return weights


def write_outputs(folder: Path, networks: Mapping[str, Weights], curve: Curve) -> list[str]:
    """Write the networks, by file name, and the curve. Return a message for each that fails."""
    writers: dict[Path, Callable[[Path], None]] = {
        folder / name: partial(network.save, weights=weights) for name, weights in networks.items()
    }
    writers[folder / "curve.csv"] = partial(_write_curve, curve=curve)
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
