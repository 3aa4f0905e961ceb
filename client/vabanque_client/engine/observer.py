"""This module defines the interface for following one game, event by event."""

import copy
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, View

from .layout import NUMBER, Array, Layout
from .state import State

_FLOAT = np.dtype(np.float32)


class Observer(ABC):
    """An observer builds one game's `State` from its events and the seats' `private` maps.

    It applies no rule, and is never shown a position. So it cannot leak one.

    The state is one row of numbers, since numpy takes ten times as long to change a single one.
    """

    layout: ClassVar[Layout]

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.step = 0
        self.untold = set(range(setup.players))
        """The seats whose secrets have changed in a way that no event shows."""
        layout, players = self.layout, setup.players
        common, secret, seat = (
            record.itemsize // NUMBER.itemsize
            for record in (layout.common, layout.secret, layout.seat)
        )
        middle, end = common + players * secret, common + players * (secret + seat)
        self._secret_at = tuple(range(common, middle, secret))  # by seat
        self._seat_at = tuple(range(middle, end, seat))
        self._secret_size = secret
        self._numbers = zeros(end)
        self._absent = zeros(layout.size - common - secret - players * layout.seat_size)

    @property
    def state(self) -> State:
        """A writable view of the numbers, as records."""
        layout, numbers, players = self.layout, self._numbers, self.setup.players
        return State(
            np.ndarray(1, layout.common, numbers),
            np.ndarray((players, 1), layout.secret, numbers, NUMBER.itemsize * self._secret_at[0]),
            np.ndarray((players, 1), layout.seat, numbers, NUMBER.itemsize * self._seat_at[0]),
        )

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, array | dict | set):
                setattr(twin, name, copy.copy(value))
        return twin

    @abstractmethod
    def follow(self, events: Sequence[Event]) -> None:
        """Apply the next events, and skip those of unknown kinds."""

    @abstractmethod
    def set_private(self, seat: int, private: View) -> None:
        """Store a seat's current secrets."""

    def observation(self, seat: int, private: View) -> Array:
        self.set_private(seat, private)
        return self.cached_observation(seat)

    def cached_observation(self, seat: int) -> Array:
        """Return a seat's observation from its stored secrets. It must not be in `untold`."""
        numbers, secret, size = self._numbers, self._secret_at[seat], self.layout.seat_size
        seen = numbers[: self._secret_at[0]]
        seen += numbers[secret : secret + self._secret_size]
        for start in self._seat_at[seat:] + self._seat_at[:seat]:
            seen += numbers[start : start + size]
        seen += self._absent
        observation: Array = np.ndarray(len(seen), NUMBER, seen).astype(_FLOAT)
        observation *= self.layout.scale
        return observation


def zeros(count: int) -> "array[int]":
    return array(NUMBER.char, [0]) * count
