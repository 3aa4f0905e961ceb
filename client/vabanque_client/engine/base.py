"""Many games in step. Each game fills this interface in."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, Knowledge, Move, View

from .layout import Array
from .observer import Observer
from .state import Seen, State


class Engine(ABC):
    """Owns many games of one setup, which are all at the same step.

    Every game of a setup has the same phases and the same length. So the phase is one number for
    all of them, and a move is a few operations on whole arrays.
    """

    observer: ClassVar[type[Observer]]
    moves: ClassVar[Sequence[Move]]  # by action
    keeps_habits = True  # see `Layout`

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

    @classmethod
    def known_to(
        cls, setup: Setup, known: Knowledge[Any, Any, Any], rng: np.random.Generator
    ) -> Self:
        """One game, without the secrets of any seat but the one to move.

        Of the events it takes only what no view shows. So a turn that was made by hand, with a
        part of them or none, is understood too.
        """
        observer = cls.observer(setup)
        if known.events and known.events[0].get("round") == 1:  # they are from the game's start
            observer.follow(known.events)
        observer.tell(known.seat, known.private)
        step = cls.write_view(observer.state, setup, known.seat, known.view)
        return cls(setup, observer.state, step, rng)

    def without_habits(self) -> Self:
        """This engine, which from now on saves the time of counting them."""
        self.keeps_habits = False
        return self

    def take(self, games: Array) -> Self:
        """An engine with copies of these games. One may be named many times."""
        taken = copy.copy(self)
        taken.state, taken.games = self.state.take(games), np.arange(len(games))
        return taken

    @staticmethod
    @abstractmethod
    def write_view(state: State, setup: Setup, seat: int, view: Any) -> int:
        """Overwrites all that the seat's view shows in a state of one game, and gives its step."""

    @staticmethod
    @abstractmethod
    def picture(view: View, known: Mapping[int, View]) -> list[str]:
        """Lines of text, with the `private` of some seats. Numbers count as in the actions."""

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


def is_forced(mask: Array) -> bool:
    """Whether the seat to move has no choice, in every game."""
    return bool(mask.sum() == len(mask))
