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
from .buffers import Buffers

LARGEST = 2**20  # games, which then take some 6 GiB
_BLOCK = 4096  # games for each engine: enough to hide numpy's cost a call, and still in the cache


class Batch:
    """A batch plays `size` games, one in each slot. A step makes one move in all of them.

    `observation`, `mask` and `to_move` are of the seat to move. Each step makes new ones, so those
    that you keep never change.
    """

    def __init__(
        self,
        game: str,
        size: int,
        players: int = 4,
        options: Mapping[str, Any] | None = None,
        seed: int | None = None,
    ) -> None:
        setup, size = check_setup(game, players, options), check_integer("size", size, 1, LARGEST)
        start, rng = engine_of(setup.game.name).start, _generator(check_seed(seed))
        self._hold(
            setup, [start(setup, min(_BLOCK, size - n), rng) for n in range(0, size, _BLOCK)]
        )

    @classmethod
    def from_positions(cls, positions: Iterable[Position], *, seed: int | None = None) -> "Batch":
        """Make a batch with a slot for each position. Neighbours at the same step run fastest."""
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
        self._engines = [engine.without_habits() for engine in engines]  # no observation has them
        self._layout = engines[0].observer.layout
        self._buffers = Buffers((self.size, self._layout.size))
        self.final_scores: Array = np.zeros((self.size, self.players), np.int64)
        """[size, players]: in each slot, the scores of the last game that ended there."""

    @cached_property
    def observation(self) -> Array:
        """The observations of the seats to move, as [size, n] float32."""
        out = self._buffers.empty()
        for slots, engine in self._blocks():
            engine.state.write_observations(self._layout, engine.to_move(), out[slots])
        return out

    @cached_property
    def mask(self) -> Array:
        """The legal actions, as [size, actions] bool."""
        return np.concatenate(self._masks)

    @cached_property
    def _masks(self) -> list[Array]:
        """The engines' masks, kept apart from `mask`, which the caller may change."""
        return [engine.mask() for engine in self._engines]

    @cached_property
    def to_move(self) -> Array:
        """The seat to move in each slot."""
        return np.concatenate([engine.to_move() for engine in self._engines])

    @property
    def scores(self) -> Array:
        """The scores of the games under way, as [size, players]."""
        return np.concatenate([engine.scores() for engine in self._engines])

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Play the actions. Return the rewards, [size, players], and which games ended.

        An ended game restarts at once. An illegal action raises `ValueError` and changes nothing.
        """
        checked = self._checked(actions)
        rewards, done = np.zeros((self.size, self.players), np.float32), np.zeros(self.size, bool)
        for index, (slots, engine) in enumerate(self._blocks()):
            engine.play(checked[slots])
            if engine.is_over:
                if not done.any():
                    self.final_scores = self.final_scores.copy()
                rewards[slots], done[slots] = engine.shares(), True
                self.final_scores[slots] = engine.scores()
                anew = engine.start(engine.setup, len(engine.games), engine.rng)
                self._engines[index] = anew.without_habits()
        for name in ("observation", "mask", "_masks", "to_move"):
            self.__dict__.pop(name, None)
        return rewards, done

    def __repr__(self) -> str:
        return f"<Batch: {self.size} games of {self.game} for {self.players}>"

    def _blocks(self) -> Iterator[tuple[slice, Engine]]:
        first = 0
        for engine in self._engines:
            yield slice(first, first := first + len(engine.games)), engine

    def _checked(self, actions: ArrayLike) -> Array:
        array, count = _integers(actions, self.size), len(self._engines[0].moves)
        if array.min() < 0 or array.max() >= count:
            slot = int(np.argmax((array < 0) | (array >= count)))
            raise ValueError(
                f"The action in slot {slot} must be from 0 to {count - 1}, not {array[slot]}."
            )
        array = array.astype(np.intp)
        for (slots, engine), mask in zip(self._blocks(), self._masks, strict=True):
            legal = mask.take(engine.games * count + array[slots])
            if not legal.all():
                game = int(legal.argmin())
                slot = slots.start + game
                raise ValueError(
                    f"Action {array[slot]} is not legal in slot {slot}. "
                    f"Its mask allows {np.flatnonzero(mask[game]).tolist()}."
                )
        return array


def _integers(actions: Any, size: int) -> Array:
    """Return the actions as an array with one integer for each slot, or raise `ValueError`."""
    is_list = isinstance(actions, list | tuple)
    if is_list:  # numpy would make 1 of True, and a float of every int beside one float
        for slot, action in enumerate(actions):
            if type(action) is not int and (np.ndim(action) or not _holds_integers(action)):
                raise ValueError(
                    f"The action in slot {slot} must be an integer, not {action!r:.50}."
                )
    array = np.asarray(actions)
    if array.shape != (size,):
        if array.ndim != 1:
            fault = "slot 0 has no single action"
        elif len(array) < size:
            fault = f"slot {len(array)} has none"
        else:
            fault = f"there is no slot {size}"
        raise ValueError(f"`actions` must have the shape ({size},), not {array.shape}: {fault}.")
    if not is_list and not _holds_integers(array):
        raise ValueError(f"`actions` must hold integers, but slot 0 has one of {array.dtype}.")
    return array


def _holds_integers(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "iu"


def _parts(slot: int, position: object) -> tuple[Setup, Any, Any]:
    if not isinstance(position, Position):
        raise wrong(f"positions[{slot}]", "a Position", position)
    if position.to_move is None:
        raise ValueError(f"The game in slot {slot} is over.")
    return parts_of(position)


def _generator(seed: Seed) -> np.random.Generator:
    """Make a numpy generator from any seed that the rest of the API accepts."""
    return np.random.default_rng(Random(seed).getrandbits(128))
