"""Games as arrays of records, in the order of an observation, so that observing is a copy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .layout import Array, Layout


class Seen(NamedTuple):
    """What one seat of each game knows. Nothing that plays is given more."""

    common: Array  # [games]
    secret: Array  # [games]
    seats: Array  # [games, seats], from the observer's own on to the left

    def write(self, layout: Layout, out: Array) -> None:
        """Fills `out`, of [games, layout.size] float32, with the observations."""
        at = 0
        for part in self:
            numbers = part.view(np.int16).reshape(len(out), -1)
            out[:, at : at + numbers.shape[1]] = numbers
            at += numbers.shape[1]
        out[:, at:] = 0
        out *= layout.scale


class State:
    """Owns all that is so in some games, with the secrets of every seat."""

    def __init__(self, common: Array, secret: Array, seats: Array) -> None:
        self.common = common  # [games]
        self.secret = secret  # [seats, games]
        self.seats = seats  # [seats, games]

    @classmethod
    def empty(cls, layout: Layout, players: int) -> "State":
        """One game, all zeros."""
        one = (players, 1)
        return cls(
            np.zeros(1, layout.common), np.zeros(one, layout.secret), np.zeros(one, layout.seat)
        )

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
        players, size = self.seats.shape
        around = np.arange(players) * size
        rows = seats * size + games
        return Seen(
            self.common.take(games),
            self.secret.take(rows),
            self.seats.take(rows[:, None] + around, mode="wrap"),
        )
