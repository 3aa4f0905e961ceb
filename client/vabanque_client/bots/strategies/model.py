"""What the expert needs to be told of each game, beside its engine."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import numpy as np

from ...engine.base import Engine
from ...engine.layout import Array
from ...engine.state import Seen
from .network import Inputs


class Model(ABC):
    """One game as the network sees it. It keeps no state."""

    weights: ClassVar[Path]
    temperature: ClassVar[float]  # of the search's choice, and of its own moves in playouts
    bare_temperature: ClassVar[float]  # of the policy without a search; in training it is 1
    rounds_stand_apart: ClassVar[bool]  # whether a round leaves nothing behind but its score

    @abstractmethod
    def inputs(self, seen: Seen) -> Inputs: ...

    @abstractmethod
    def outputs(self, seen: Seen) -> Array:
        """[actions, games]: which row of the network's policy stands for each action."""

    @abstractmethod
    def payoffs(self, engine: Engine) -> Array:
        """[games, seats]: what the expert plays for, as of the last round's end."""

    @abstractmethod
    def horizon(self, engine: Engine) -> int:
        """The step from which a playout that starts here may stop."""

    @abstractmethod
    def importance(self, engine: Engine) -> float:
        """This move's share of the thinking time, where a game's average move has 1."""

    @abstractmethod
    def imagine(self, engine: Engine, seat: int, beliefs: Array) -> None:
        """Fills in the other seats' secrets, anew for each game, by the network's `beliefs`."""

    def choices(self, seen: Seen, mask: Array, luck: Array) -> Array:
        """[games, actions]: those of the legal actions among which the expert picks."""
        return mask

    def is_all_or_nothing(self, engine: Engine) -> bool:
        """Whether playouts from here are so cheap that a slim chance to win can beat any score."""
        return False

    def chances(self, engine: Engine) -> Array:
        """[games, seats]: of winning, when a payoff is due."""
        return engine.shares()

    def payoff_is_due(self, engine: Engine, round_end: int) -> bool:
        """`round_end` is from before the last move."""
        return engine.is_over or (self.rounds_stand_apart and engine.step == round_end)


def logits_of(rows: Array, outputs: Array, mask: Array) -> Array:
    """[games, actions], from one of the network's heads. What is not allowed is -inf."""
    return np.where(mask, np.take_along_axis(rows, outputs, axis=0).T, -np.inf)


def softmax(logits: Array, axis: int = -1) -> Array:
    odds: Array = np.exp(logits - logits.max(axis=axis, keepdims=True))
    odds /= odds.sum(axis=axis, keepdims=True)
    return odds


def sigmoid(logits: Array) -> Array:
    chances: Array = (1 + np.tanh(logits / 2)) / 2
    return chances


def draw(odds: Array, luck: Array) -> Array:
    """An index for each row, in proportion to its odds. `luck` is from 0 to below 1."""
    totals = odds.cumsum(axis=-1, dtype=np.float64)
    drawn: Array = (totals > luck[..., None] * totals[..., -1:]).argmax(axis=-1)
    return drawn
