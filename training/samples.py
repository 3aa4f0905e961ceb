"""This module holds training samples, and picks those that are worth learning from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vabanque_client.engine.layout import Array
from vabanque_client.engine.state import Seen

_KEPT = 0.4  # about the share of its own moves that the learner learns from
_LEAST = 0.3  # the part of that share that goes to all moves alike


class Samples(NamedTuple):
    """These are training samples, with one row for each move."""

    common: Array
    secret: Array
    seats: Array
    others: Array  # the rivals' `secret` records
    mask: Array
    action: Array
    weight: Array  # how many moves the row stands for
    learns: Array  # false for a rival's move, for which the fields below are 0
    chance: Array  # that the policy gave the action
    advantage: Array
    payoff: Array  # the value head's target
    win: Array

    @classmethod
    def join(cls, parts: Sequence["Samples"]) -> "Samples":
        return cls(*map(_joined, zip(*parts, strict=True)))

    def take(self, rows: Array) -> "Samples":
        return Samples(*(field.take(rows, axis=0) for field in self))

    @property
    def seen(self) -> Seen:
        return Seen(self.common, self.secret, self.seats)


def _joined(parts: Sequence[Array]) -> Array:
    """Concatenate arrays as bytes, since numpy would copy records field by field."""
    kind = parts[0].dtype
    return np.concatenate([part.view(f"V{kind.itemsize}") for part in parts]).view(kind)


def thinned(samples: Samples, size: int, rng: np.random.Generator) -> Iterator[Samples]:
    """Yield some of the samples in chunks of `size`, weighted so that they stand for all.

    A move teaches the policy little if it was certain, or turned out as expected. So each move is
    kept with a chance that grows with its gradient. This is importance sampling.
    """
    learns = samples.learns
    pull = np.abs(samples.advantage) * np.sqrt(1.01 - samples.chance)
    chances = _KEPT * (_LEAST + (1 - _LEAST) * pull / pull[learns].mean())
    chances = np.where(learns, np.minimum(chances, 1), _KEPT)
    rows = rng.permutation(np.flatnonzero(rng.random(len(chances)) < chances))
    weighted = samples._replace(weight=samples.weight / chances)
    for chunk in np.resize(rows, (max(1, round(len(rows) / size)), size)):
        yield weighted.take(chunk)
