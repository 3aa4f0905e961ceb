"""The two interfaces that each game fills in: an engine, and an observer of events."""

import copy
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, Move, View

from .layout import Array, Layout
from .state import Seen, State

_NUMBER, _FLOAT = np.dtype(np.int16), np.dtype(np.float32)
_BYTES = _NUMBER.itemsize


class Observer(ABC):
    """Owns the state of one game, as far as its events and the `private`s that it is given tell.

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
            record.itemsize // _BYTES for record in (layout.common, layout.secret, layout.seat)
        )
        middle, end = common + players * secret, common + players * (secret + seat)
        self._secret_at = tuple(range(common, middle, secret))  # by seat
        self._seat_at = tuple(range(middle, end, seat))
        self._secret_size = secret
        self._numbers = zeros(end)
        self._absent = zeros(layout.size - common - secret - players * seat)

    @property
    def state(self) -> State:
        """A view of the numbers, which can change them."""
        layout, numbers, players = self.layout, self._numbers, self.setup.players
        return State(
            np.ndarray(1, layout.common, numbers),
            np.ndarray((players, 1), layout.secret, numbers, _BYTES * self._secret_at[0]),
            np.ndarray((players, 1), layout.seat, numbers, _BYTES * self._seat_at[0]),
        )

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, array | dict | set):
                setattr(twin, name, copy.copy(value))
        return twin

    @abstractmethod
    def follow(self, events: Sequence[Event]) -> None:
        """Takes the next events. It passes over kinds that it does not know."""

    @abstractmethod
    def tell(self, seat: int, private: View) -> None:
        """Takes a seat's secrets as they are now."""

    def observation(self, seat: int, private: View) -> Array:
        self.tell(seat, private)
        return self.as_told(seat)

    def as_told(self, seat: int) -> Array:
        """The observation of a seat that is not `untold`."""
        numbers, secret, own = self._numbers, self._secret_at[seat], self._seat_at[seat]
        seen = numbers[: self._secret_at[0]]
        seen += numbers[secret : secret + self._secret_size]
        seen += numbers[own:]
        seen += numbers[self._seat_at[0] : own]
        seen += self._absent
        observation: Array = np.ndarray(len(seen), _NUMBER, seen).astype(_FLOAT)
        observation *= self.layout.scale
        return observation


def zeros(count: int) -> "array[int]":
    return array(_NUMBER.char, [0]) * count


def offsets(record: np.dtype[np.void]) -> dict[str, int]:
    """How many numbers stand before each field."""
    return {name: field[1] // _BYTES for name, field in (record.fields or {}).items()}


class Engine(ABC):
    """Owns many games of one setup, which are all at the same step.

    Every game of a setup has the same phases and the same length. So the phase is one number for
    all of them, and a move is a few operations on whole arrays.
    """

    observer: ClassVar[type[Observer]]
    moves: ClassVar[Sequence[Move]]  # by action

    def __init__(self, setup: Setup, state: State, step: int, rng: np.random.Generator) -> None:
        self.setup = setup
        self.state = state
        self.step = step
        self.rng = rng
        self.games = np.arange(len(state.common))

    @classmethod
    def start(cls, setup: Setup, size: int, rng: np.random.Generator) -> Self:
        opening = cls.observer(setup).state
        return cls(setup, opening.take(np.zeros(size, np.intp)), 0, rng)

    @classmethod
    def resume(
        cls, setup: Setup, games: Sequence[tuple[Any, Sequence[Event]]], rng: np.random.Generator
    ) -> Self:
        """From positions of the rules, each with its event history. All are at one step."""
        states = []
        for position, events in games:
            observer = cls.observer(setup)
            observer.follow(events)
            for seat in range(setup.players):
                observer.tell(seat, setup.game.private(position, seat))
            states.append(observer.state)
        return cls(setup, State.join(states), observer.step, rng)

    def take(self, games: Array) -> Self:
        """An engine with copies of these games. One may be named many times."""
        taken = copy.copy(self)
        taken.state, taken.games = self.state.take(games), np.arange(len(games))
        return taken

    @property
    @abstractmethod
    def length(self) -> int:
        """The moves of a whole game."""

    @property
    @abstractmethod
    def round_end(self) -> int:
        """The step at which this round will be over."""

    @property
    def is_over(self) -> bool:
        return self.step == self.length

    @abstractmethod
    def to_move(self) -> Array:
        """[games]"""

    @abstractmethod
    def mask(self) -> Array:
        """[games, actions]: which are legal."""

    @abstractmethod
    def play(self, actions: Array) -> None:
        """Makes a move in each game. It does not check them."""

    @abstractmethod
    def scores(self) -> Array:
        """[games, seats]"""

    def shares(self) -> Array:
        """[games, seats]: 1, divided among those who lead."""
        scores = self.scores()
        leads = scores == scores.max(axis=1, keepdims=True)
        shares: Array = leads / leads.sum(axis=1, keepdims=True, dtype=np.float32)
        return shares

    def seen(self, games: Array | slice = slice(None)) -> Seen:
        """What the seat to move knows, in each of these games."""
        return self.state.seen_by(self.to_move()[games], self.games[games])
