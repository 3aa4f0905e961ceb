"""Games as arrays of records, in the order of an observation, so that observing is a copy."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from .layout import NUMBER, Array, Layout

_ROWS = 384  # observations are put together this many at a time, in the processor's cache
_JOINED = 32  # numpy multiplies rows three times as fast if this many are joined into one


class Seen(NamedTuple):
    """What one seat of each game knows. Nothing that plays is given more."""

    common: Array  # [games]
    secret: Array  # [games]
    seats: Array  # [games, seats], from the observer's own on to the left


class State:
    """Owns all that is so in some games, with the secrets of every seat."""

    def __init__(self, common: Array, secret: Array, seats: Array) -> None:
        self.common = common  # [games]
        self.secret = secret  # [seats, games]
        self.seats = seats  # [seats, games]

    @classmethod
    def join(cls, states: Sequence["State"]) -> "State":
        return cls(
            np.concatenate([state.common for state in states]),
            np.concatenate([state.secret for state in states], axis=1),
            np.concatenate([state.seats for state in states], axis=1),
        )

    def take(self, games: Array) -> "State":
        """Copies of these games. One may be named many times."""
        return State(self.common.take(games), self.secret.take(games, 1), self.seats.take(games, 1))

    def seen_by(self, seats: Array, games: Array) -> Seen:
        """A copy of what `seats[i]` knows of `games[i]`."""
        rows = self._rows_around(seats, games)
        return Seen(self.common.take(games), self.secret.take(rows[:, 0]), self.seats.take(rows))

    def write_observations(self, layout: Layout, seats: Array, out: Array) -> None:
        """Fills `out`, of [games, layout.size] float32, with what `seats[i]` knows of game `i`."""
        numbers = np.zeros((min(len(out), _ROWS), layout.size), NUMBER)
        scale = np.tile(layout.scale, _JOINED)
        for first, parts in zip(itertools.count(0, _ROWS), self._seen_in_parts(seats)):
            rows = numbers[: len(parts[0])]
            np.concatenate(parts, axis=1, out=rows[:, : sum(part.shape[1] for part in parts)])
            joined = -1, math.gcd(len(rows), _JOINED) * layout.size
            written = out[first : first + _ROWS].reshape(joined)
            np.multiply(rows.reshape(joined), scale[: joined[1]], out=written)

    def _seen_in_parts(self, seats: Array) -> Iterator[list[Array]]:
        """The numbers of a `Seen`, for `_ROWS` games at a time."""
        (players, size), seat = self.seats.shape, seats[0]
        common, secret, public = (
            records.view(NUMBER).reshape(records.size, -1)
            for records in (self.common, self.secret, self.seats)
        )
        chunks = [slice(first, first + _ROWS) for first in range(0, size, _ROWS)]
        if (seats == seat).all():  # then nothing needs to be gathered
            around = np.split(public, players)
            parts = [common, np.split(secret, players)[seat], *around[seat:], *around[:seat]]
            return ([part[games] for part in parts] for games in chunks)
        rows = self._rows_around(seats, np.arange(size))
        return (
            [
                common[games],
                secret.take(rows[games, 0], axis=0),
                public.take(rows[games], axis=0).reshape(-1, players * public.shape[1]),
            ]
            for games in chunks
        )

    def _rows_around(self, seats: Array, games: Array) -> Array:
        """[games, seats]: indexes into the flattened `self.seats`, from each seat to its left."""
        players, size = self.seats.shape
        around = np.add.outer(range(players), range(players)) % players * size
        rows: Array = around.take(seats, axis=0)
        rows += games.repeat(players).reshape(rows.shape)
        return rows


def cells(records: Array, field: str) -> Array:
    """The records' numbers in one row, from the first record's field on. It can change them.

    Number `i` of that field in record `r` is at `r * width(records) + i`. numpy looks up one such
    index three times as fast as a pair.
    """
    return records.reshape(-1).view(NUMBER)[offsets(records.dtype)[field] :]


def width(records: Array) -> int:
    return records.itemsize // NUMBER.itemsize


@cache
def offsets(record: np.dtype[np.void]) -> dict[str, int]:
    """How many numbers stand before each field."""
    return {name: field[1] // NUMBER.itemsize for name, field in (record.fields or {}).items()}
