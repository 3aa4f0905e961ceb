"""The two interfaces that each game fills in: an engine, and an observer of events."""

import copy
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, Move, View

from .layout import Array, Layout
from .state import Seen, State

_BYTES = 2  # of each number of a state


class Observer(ABC):
    """Owns the state of one game, as far as its events and the `private`s that it is given tell.

    It applies no rule, and is never shown a position. So it cannot leak one.

    The state is one row of numbers, since numpy takes ten times as long to change a single one.
    """

    layout: ClassVar[Layout]

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.step = 0
        self._secret_at, self._seat_at = _starts(self.layout, setup.players)
        self._numbers = array("h", [0]) * (self._seat_at.stop + 1)  # the last one stays 0

    @property
    def state(self) -> State:
        """A view of the numbers, which can change them."""
        layout, numbers, players = self.layout, self._numbers, self.setup.players
        return State(
            np.ndarray(1, layout.common, numbers),
            np.ndarray((players, 1), layout.secret, numbers, _BYTES * self._secret_at.start),
            np.ndarray((players, 1), layout.seat, numbers, _BYTES * self._seat_at.start),
        )

    @abstractmethod
    def follow(self, events: Sequence[Event]) -> None:
        """Takes the next events. It passes over kinds that it does not know."""

    @abstractmethod
    def tell(self, seat: int, private: View) -> None:
        """Takes a seat's secrets as they are now."""

    def observation(self, seat: int, private: View) -> Array:
        self.tell(seat, private)
        places = _seen_by(self.layout, self.setup.players, seat)
        observation: Array = np.frombuffer(self._numbers, np.int16).take(places) * self.layout.scale
        return observation


def offsets(record: np.dtype[np.void]) -> dict[str, int]:
    """How many numbers stand before each field."""
    return {name: field[1] // _BYTES for name, field in (record.fields or {}).items()}


def _starts(layout: Layout, players: int) -> tuple[range, range]:
    """Where each seat's `secret` begins in an observer's numbers, and where its `seat` does."""
    common, secret, seat = (
        record.itemsize // _BYTES for record in (layout.common, layout.secret, layout.seat)
    )
    middle = common + players * secret
    return range(common, middle, secret), range(middle, middle + players * seat, seat)


@cache
def _seen_by(layout: Layout, players: int, seat: int) -> Array:
    """Where each number of a seat's observation stands in an observer's numbers."""
    secrets, seats = _starts(layout, players)
    places = [
        *range(secrets.start),
        *range(secrets[seat], secrets[seat] + secrets.step),
        *range(seats[seat], seats.stop),
        *range(seats.start, seats[seat]),
    ]
    return np.array(places + [seats.stop] * (layout.size - len(places)))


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
