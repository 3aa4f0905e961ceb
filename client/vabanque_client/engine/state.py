"""This module stores games as record arrays in observation order, so that observing is a copy."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from attrs import define

from .layout import NUMBER, Array, Layout

_ROWS = 512  # observations are put together this many at a time, in the processor's cache
_JOINED = 32  # numpy multiplies rows three times as fast if this many are joined into one


class Seen(NamedTuple):
    """This is a copy of what one seat knows in each game. No policy is given more than this."""

    common: Array  # [games]
    secret: Array  # [games]
    seats: Array  # [games, seats], from the observer's own on to the left


@define(eq=False, slots=False)  # with slots, older pickles of a `Batch` would not load
class State:
    """This is the complete state of many games, with the secrets of every seat."""

    common: Array  # [games]
    secret: Array  # [seats, games]
    seats: Array  # [seats, games]

    @classmethod
    def join(cls, states: Sequence["State"]) -> "State":
        return cls(
            np.concatenate([state.common for state in states]),
            np.concatenate([state.secret for state in states], axis=1),
            np.concatenate([state.seats for state in states], axis=1),
        )

    def take(self, games: Array) -> "State":
        """Return copies of these games. An index may repeat."""
        return State(self.common.take(games), self.secret.take(games, 1), self.seats.take(games, 1))

    def seen_by(self, seats: Array, games: Array) -> Seen:
        """Return a copy of what `seats[i]` knows of `games[i]`."""
        rows = self._rows_around(seats, games).T
        return Seen(self.common.take(games), self.secret.take(rows[:, 0]), self.seats.take(rows))

    def write_observations(self, layout: Layout, seats: Array, out: Array) -> None:
        """Fill `out`, of [games, layout.size] float32, with what `seats[i]` knows of game `i`."""
        size = len(out)
        numbers = np.zeros((min(size, _ROWS), layout.size), NUMBER)
        targets, sources, at = [], [], 0
        for records, length, rows in self._parts(layout, seats):
            targets.append(_spans(numbers, at, length))
            sources.append((_spans(records.reshape(-1), 0, length), rows))
            at += length
        for first in range(0, size, _ROWS):
            count = min(_ROWS, size - first)
            for target, (source, rows) in zip(targets, sources, strict=True):
                if isinstance(rows, int):
                    target[:count] = source[rows + first : rows + first + count]
                else:
                    target[:count] = source[rows[first : first + count]]
            joined = math.gcd(count, _JOINED) * layout.size
            np.multiply(
                numbers[:count].reshape(-1, joined),
                _joined_scale(layout)[:joined],
                out=out[first : first + count].reshape(-1, joined),
            )

    def _parts(self, layout: Layout, seats: Array) -> list[tuple[Array, int, Array | int]]:
        """List each part of an observation as its records, its length and each game's row.

        If one seat observes all games, the first game's record will do: the others follow it.
        """
        players, size = self.seats.shape
        rows: list[Array | int]
        if (seats == seats[0]).all():
            rows = [(int(seats[0]) + n) % players * size for n in range(players)]
        else:
            rows = list(self._rows_around(seats, np.arange(size)))
        return [
            (self.common, width(self.common), 0),
            (self.secret, width(self.secret), rows[0]),
            *((self.seats, layout.seat_size, row) for row in rows),
        ]

    def _rows_around(self, seats: Array, games: Array) -> Array:
        """Return [seats, games] indexes into the flat `self.seats`, from each seat to its left."""
        players, size = self.seats.shape
        around = np.arange(players)
        rows: Array = ((around[:, None] + around) % players * size).take(seats, axis=1)
        rows += games
        return rows


def _spans(rows: Array, first: int, length: int) -> Array:
    """View a span of each row as one item of bytes, which numpy copies in one operation."""
    kind = f"V{length * NUMBER.itemsize}"
    return np.ndarray(len(rows), kind, rows, first * NUMBER.itemsize, rows.strides[:1])


@cache
def _joined_scale(layout: Layout) -> Array:
    return np.tile(layout.scale, _JOINED)


def cells(records: Array, field: str) -> Array:
    """Return a flat, writable view of the records' numbers, from the first one's `field` on.

    Number `i` of that field in record `r` is at `r * width(records) + i`. numpy looks up one such
    index three times as fast as a pair.
    """
    return records.reshape(-1).view(NUMBER)[offsets(records.dtype)[field] :]


def width(records: Array) -> int:
    return records.itemsize // NUMBER.itemsize


@cache
def offsets(record: np.dtype[np.void]) -> dict[str, int]:
    """Return each field's offset in a record, counted in numbers."""
    return {name: field[1] // NUMBER.itemsize for name, field in (record.fields or {}).items()}
