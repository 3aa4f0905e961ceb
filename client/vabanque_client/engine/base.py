"""This module defines the interface that each game's engine implements."""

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
    """An engine plays many games of one setup in lockstep.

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
        """Build an engine from rules positions at one step, each with its event history."""
        states = []
        for position, events in games:
            observer = cls.observer(setup)
            observer.follow(events)
            for seat in range(setup.players):
                observer.set_private(seat, setup.game.private(position, seat))
            states.append(observer.state)
        return cls(setup, State.join(states), observer.step, rng)

    @classmethod
    def known_to(
        cls, setup: Setup, known: Knowledge[Any, Any, Any], rng: np.random.Generator
    ) -> Self:
        """Build an engine of one game that holds only the secrets of the seat to move.

        The events supply only what no view shows, so a hand-made turn may lack some or all of them.
        """
        observer = cls.observer(setup)
        if known.events and known.events[0].get("round") == 1:  # they are from the game's start
            observer.follow(known.events)
        observer.set_private(known.seat, known.private)
        step = cls.write_view(observer.state, setup, known.seat, known.view)
        return cls(setup, observer.state, step, rng)

    def without_habits(self) -> Self:
        """Stop counting habits, which saves time, and return this engine."""
        self.keeps_habits = False
        return self

    def take(self, games: Array) -> Self:
        """Return an engine with copies of these games. An index may repeat."""
        taken = copy.copy(self)
        taken.state, taken.games = self.state.take(games), np.arange(len(games))
        return taken

    @staticmethod
    @abstractmethod
    def write_view(state: State, setup: Setup, seat: int, view: Any) -> int:
        """Write all that the seat's view shows into a state of one game, and return its step."""

    @staticmethod
    @abstractmethod
    def picture(view: View, known: Mapping[int, View]) -> list[str]:
        """Render a view and some seats' secrets as lines. Numbers count as in the actions."""

    @property
    @abstractmethod
    def length(self) -> int:
        """The number of moves in a whole game."""

    @property
    @abstractmethod
    def round_end(self) -> int:
        """The step at which this round will be over."""

    @property
    def is_over(self) -> bool:
        return self.step == self.length

    @abstractmethod
    def to_move(self) -> Array:
        """Return the seat to move in each game."""

    @abstractmethod
    def mask(self) -> Array:
        """Return which actions are legal, as [games, actions]."""

    @abstractmethod
    def play(self, actions: Array) -> None:
        """Make one move in each game, without checking that it is legal."""

    @abstractmethod
    def scores(self) -> Array:
        """Return the scores, as [games, seats]."""

    def shares(self) -> Array:
        """Return the shares of the win, as [games, seats]. The leaders divide 1 among them."""
        scores = self.scores()
        leads = scores == scores.max(axis=1, keepdims=True)
        shares: Array = leads / leads.sum(axis=1, keepdims=True, dtype=np.float32)
        return shares

    def seen(self, games: Array | slice = slice(None)) -> Seen:
        """Return what the seat to move knows, in each of these games."""
        return self.state.seen_by(self.to_move()[games], self.games[games])


def is_forced(mask: Array) -> bool:
    """Return whether the seat to move has only one legal action, in every game."""
    return bool(mask.sum() == len(mask))
