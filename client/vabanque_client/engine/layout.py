"""This module lays out the fields in an observation vector."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
NUMBER = np.dtype(np.int16)  # of every field, until it is observed

VERSION = 1  # people's weights depend on the layout, so a released one never changes


class Field(NamedTuple):
    """A field is a named integer array, `low` to `high`. An observation divides it by `unit`."""

    name: str
    shape: tuple[int, ...] = ()
    unit: int = 1
    high: int = 1
    low: int = 0


class Layout:
    """A layout lists a game's common fields, a seat's secret fields and its public fields.

    An observation is `common`, then the observer's `secret`, then `seat` for each seat from the
    observer's on to the left, then zeros for the seats that this table lacks.

    A seat's record also holds its `habits`, which sum up its public moves for the expert. An
    observation leaves them out, since its width is most of a batch's cost.
    """

    def __init__(
        self,
        common: Sequence[Field],
        secret: Sequence[Field],
        seat: Sequence[Field],
        habits: Sequence[Field],
        seats: int,
    ) -> None:
        self.common, self.secret = _record(common), _record(secret)
        self.seat = _record([*seat, *habits])
        self.seat_size = sum(prod(field.shape) for field in seat)  # in an observation
        fields = [*common, *secret, *[*seat] * seats]
        sizes = [prod(field.shape) for field in fields]
        self.size = sum(sizes)
        self.scale = np.repeat([1 / field.unit for field in fields], sizes).astype(np.float32)
        self.low = np.repeat([field.low for field in fields], sizes).astype(np.float32) * self.scale
        self.high = np.repeat([f.high for f in fields], sizes).astype(np.float32) * self.scale
        self.names = np.dtype(
            [
                *_record([*common, *secret], np.float32).descr,
                ("seats", _record(seat, np.float32), (seats,)),
            ]
        )


def _record(fields: Sequence[Field], number: DTypeLike = NUMBER) -> np.dtype[np.void]:
    return np.dtype([(field.name, number, field.shape) for field in fields])
