"""This module defines the interface between the expert's network and a game."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import numpy as np

from ...engine.base import Engine
from ...engine.layout import Array
from ...engine.state import Seen
from .network import Forward, Inputs, Weights


class Model(ABC):
    """A model encodes one game for the network, and values its playouts. It is stateless."""

    weights: ClassVar[Path]
    playout_weights: ClassVar[Path]  # of a smaller, faster copy, which makes the playouts' moves
    temperature: ClassVar[float]  # of the search's choice, and of its own moves in playouts
    bare_temperature: ClassVar[float]  # of the policy without a search; in training it is 1
    rounds_stand_apart: ClassVar[bool]  # whether a round leaves nothing behind but its score

    @abstractmethod
    def inputs(self, seen: Seen) -> Inputs: ...

    @abstractmethod
    def outputs(self, seen: Seen) -> Array:
        """Map each action to its row of the network's policy, as [actions, games]."""

    @abstractmethod
    def payoffs(self, engine: Engine) -> Array:
        """Return what the expert maximizes, as of the last round's end, as [games, seats]."""

    @abstractmethod
    def horizon(self, engine: Engine) -> int:
        """Return the first step at which a playout that starts here may stop."""

    @abstractmethod
    def importance(self, engine: Engine) -> float:
        """Return this move's share of the thinking time, which is 1 for an average move."""

    @abstractmethod
    def imagine(self, engine: Engine, seat: int, beliefs: Array) -> None:
        """Sample the other seats' secrets in each game from the network's `beliefs`."""

    def choices(self, seen: Seen, mask: Array, luck: Array) -> Array:
        """Narrow `mask` to the actions among which the expert picks."""
        return mask

    def tells(self, seen: Seen, actions: Array) -> Array:
        """Return what each action of one game gives away, as a cost in payoff."""
        return np.zeros(len(actions))

    def is_all_or_nothing(self, engine: Engine) -> bool:
        """Return whether playouts are so cheap that a slim chance to win can beat any score."""
        return False

    def chances(self, engine: Engine) -> Array:
        """Return the chances of winning when a payoff is due, as [games, seats]."""
        return engine.shares()

    def payoff_is_due(self, engine: Engine, round_end: int) -> bool:
        """Return whether the last move earned a payoff. `round_end` is from before that move."""
        return engine.is_over or (self.rounds_stand_apart and engine.step == round_end)


def bare_actions(
    model: Model, weights: Weights, seen: Seen, mask: Array, rng: np.random.Generator
) -> Array:
    """Draw an action for each game from the bare policy, which is the expert without a search."""
    luck, policy = rng.random((2, len(mask))), Forward(weights, model.inputs(seen)).policy()
    logits = logits_of(policy, model.outputs(seen), model.choices(seen, mask, luck[0]))
    return draw(softmax(logits / model.bare_temperature), luck[1])


def logits_of(rows: Array, outputs: Array, mask: Array) -> Array:
    """Gather a head's logits as [games, actions], with -inf for the masked actions."""
    return np.where(mask, np.take_along_axis(rows, outputs, axis=0).T, -np.inf)


def softmax(logits: Array, axis: int = -1) -> Array:
    odds: Array = np.exp(logits - logits.max(axis=axis, keepdims=True))
    odds /= odds.sum(axis=axis, keepdims=True)
    return odds


def sigmoid(logits: Array) -> Array:
    chances: Array = (1 + np.tanh(logits / 2)) / 2
    return chances


def draw(odds: Array, luck: Array) -> Array:
    """Sample an index from each row, in proportion to its odds. `luck` is uniform in [0, 1)."""
    totals = odds.cumsum(axis=-1, dtype=np.float64)
    drawn: Array = (totals > luck[..., None] * totals[..., -1:]).argmax(axis=-1)
    return drawn
