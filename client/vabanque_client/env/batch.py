"""This module plays many games at once, for training."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vabanque_protocol.games import Setup

from ..bots.api import Position, parts_of
from ..bots.arguments import Seed, check_integer, check_seed, check_setup, wrong
from ..engine import engine_of
from ..engine.base import Engine
from ..engine.layout import Array
from .actions import check_actions, check_legal
from .buffers import Buffers
from .rivals import Group, Policy, Rivals

LARGEST = 2**20  # games, which then take some 6 GiB
_BLOCK = 4096  # games for each engine: enough to hide numpy's cost a call, and still in the cache

Slots = slice | Array


class Batch:
    """A batch plays `size` games, one in each slot. A step makes one move in all of them.

    `observation`, `mask` and `to_move` are of the seat to move. Each step makes new ones, so those
    that you keep never change.

    With `rivals` you play only seat `i % players` in slot `i`, and a step plays on to your next
    turn. They are "expert", "random", or a function from observations and masks to actions.
    """

    _rivals: Rivals | None = None
    _slots: list[Array]  # with rivals, those of each engine

    def __init__(
        self,
        game: str,
        size: int,
        players: int = 4,
        options: Mapping[str, Any] | None = None,
        seed: int | None = None,
        *,
        rivals: str | Policy | None = None,
    ) -> None:
        setup, size = check_setup(game, players, options), check_integer("size", size, 1, LARGEST)
        start, rng = engine_of(setup.game.name).start, _generator(check_seed(seed))
        self._rivals = None if rivals is None else Rivals(setup.game.name, rivals)
        self._hold(
            setup, [start(setup, min(_BLOCK, size - n), rng) for n in range(0, size, _BLOCK)]
        )
        if self._rivals:
            slots = np.split(np.arange(size), range(_BLOCK, size, _BLOCK))
            self._await_learner(self._rivals, list(map(Group, slots, self._engines)))

    @classmethod
    def from_positions(cls, positions: Iterable[Position], *, seed: int | None = None) -> "Batch":
        """Make a batch with a slot for each position. Neighbours at the same step run fastest."""
        if not isinstance(positions, Iterable):
            raise wrong("positions", "a list of positions", positions)
        parts = [_parts(slot, position) for slot, position in enumerate(positions)]
        if not parts:
            raise ValueError("`positions` must hold a position, but it is empty.")
        setup, rng, engines = parts[0][0], _generator(check_seed(seed)), []
        for slot, (other, _, _) in enumerate(parts):
            if (other.game.name, *other[1:]) != (setup.game.name, *setup[1:]):
                raise ValueError(f"Slot {slot} differs from slot 0 in game, players or options.")
        for _, run in itertools.groupby(parts, key=lambda part: part[2].step):
            games = [(position, history.events()) for _, position, history in run]
            engines.append(engine_of(setup.game.name).resume(setup, games, rng))
        batch = cls.__new__(cls)
        batch._hold(setup, engines)
        return batch

    def _hold(self, setup: Setup, engines: list[Engine]) -> None:
        self.game, self.players, self.options = setup.game.name, setup.players, dict(setup.options)
        self.size = sum(len(engine.games) for engine in engines)
        self._engines = list(map(self._rivals.start if self._rivals else _alone, engines))
        self._layout = engines[0].observer.layout
        self._buffers = Buffers((self.size, self._layout.size))
        self.final_scores: Array = np.zeros((self.size, self.players), np.int64)
        """[size, players]: in each slot, the scores of the last game that ended there."""

    @cached_property
    def observation(self) -> Array:
        """The observations of the seats to move, as [size, n] float32."""
        out = self._buffers.empty()
        for slots, engine in self._blocks():
            rows = out[slots]  # of a slice, a view
            engine.state.write_observations(self._layout, engine.to_move(), rows)
            if self._rivals:
                out[slots] = rows
        return out

    @cached_property
    def mask(self) -> Array:
        """The legal actions, as [size, actions] bool."""
        return self._by_slot(self._masks)

    @cached_property
    def _masks(self) -> list[Array]:
        """The engines' masks, kept apart from `mask`, which the caller may change."""
        return [engine.mask() for engine in self._engines]

    @cached_property
    def to_move(self) -> Array:
        """The seat to move in each slot."""
        return self._by_slot([engine.to_move() for engine in self._engines])

    @property
    def scores(self) -> Array:
        """The scores of the games under way, as [size, players]."""
        return self._by_slot([engine.scores() for engine in self._engines])

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Play the actions. Return the rewards, [size, players], and which games ended.

        An ended game restarts at once. An illegal action raises `ValueError` and changes nothing.
        """
        checked = self._checked(actions)
        rewards, done = np.zeros((self.size, self.players), np.float32), np.zeros(self.size, bool)
        rivals = self._rivals
        if ended := self._step_with(rivals, checked) if rivals else self._step_alone(checked):
            self.final_scores = self.final_scores.copy()
        for slots, engine in ended:
            rewards[slots], done[slots] = engine.shares(), True
            self.final_scores[slots] = engine.scores()
        for name in ("observation", "mask", "_masks", "to_move"):
            self.__dict__.pop(name, None)
        return rewards, done

    def __repr__(self) -> str:
        return f"<Batch: {self.size} games of {self.game} for {self.players}>"

    def _step_alone(self, actions: Array) -> list[tuple[Slots, Engine]]:
        """Make one move in each game, and return the games that ended."""
        ended = []
        for index, (slots, engine) in enumerate(self._blocks()):
            engine.play(actions[slots])
            if engine.is_over:
                ended.append((slots, engine))
                anew = engine.start(engine.setup, len(engine.games), engine.rng)
                self._engines[index] = anew.without_habits()
        return ended

    def _step_with(self, rivals: Rivals, actions: Array) -> list[tuple[Slots, Engine]]:
        """Make the learner's moves and the rivals' replies, and return the games that ended."""
        moved = []
        for slots, engine in zip(self._slots, self._engines, strict=True):
            copy = engine.take(engine.games)  # so that a rival's failure changes nothing
            copy.play(actions[slots])
            moved.append(Group(slots, copy))
        return list(self._await_learner(rivals, moved))

    def _await_learner(self, rivals: Rivals, groups: list[Group]) -> list[Group]:
        waiting, ended = [], []
        for _, block in itertools.groupby(groups, key=lambda group: group.slots[0] // _BLOCK):
            more, over = rivals.play_on(block)
            waiting += more
            ended += over
        self._slots = [group.slots for group in waiting]
        self._engines = [group.engine for group in waiting]
        return ended

    def _blocks(self) -> Iterator[tuple[Slots, Engine]]:
        if self._rivals:
            yield from zip(self._slots, self._engines, strict=True)
            return
        first = 0
        for engine in self._engines:
            yield slice(first, first := first + len(engine.games)), engine

    def _by_slot(self, parts: list[Array]) -> Array:
        """Join an array of each engine into one with a row for each slot."""
        whole = np.empty((self.size, *parts[0].shape[1:]), parts[0].dtype)
        for (slots, _), part in zip(self._blocks(), parts, strict=True):
            whole[slots] = part
        return whole

    def _checked(self, actions: ArrayLike) -> Array:
        array = check_actions(actions, self.size, len(self._engines[0].moves))
        for (slots, _), mask in zip(self._blocks(), self._masks, strict=True):
            numbers = range(self.size)[slots] if isinstance(slots, slice) else slots
            check_legal(array[slots], mask, numbers)
        return array


def _alone(engine: Engine) -> Engine:
    return engine.without_habits()  # no observation has them


def _parts(slot: int, position: object) -> tuple[Setup, Any, Any]:
    if not isinstance(position, Position):
        raise wrong(f"positions[{slot}]", "a Position", position)
    if position.to_move is None:
        raise ValueError(f"The game in slot {slot} is over.")
    return parts_of(position)


def _generator(seed: Seed) -> np.random.Generator:
    """Make a numpy generator from any seed that the rest of the API accepts."""
    return np.random.default_rng(Random(seed).getrandbits(128))
