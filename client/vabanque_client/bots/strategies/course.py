"""This module defines the interface through which the trainer learns a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from vabanque_protocol.games import Setup

from ...engine.layout import Array
from ...engine.state import Seen
from .model import Model

# A rival maps what the seats see, their legal actions and their styles to their actions.
Rival = Callable[[Seen, Array, Array], Array]
UNASKED = -1  # among `secrets`: one that the seat knows, or that does not exist


class Course(ABC):
    """A course supplies a game's training setups, scripted rivals and belief targets."""

    model: ClassVar[Model]
    outputs: ClassVar[int]  # of the policy, for each item
    traits: ClassVar[int]  # a scripted rival's style is this many numbers from 0 to 1

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    @abstractmethod
    def setup(self, players: int) -> Setup:
        """Return a setup with random options."""

    @abstractmethod
    def scripted(self, seen: Seen, mask: Array, style: Array) -> Array:
        """Choose actions by heuristics, as a `Rival`. `style` is [traits, games]."""

    @abstractmethod
    def secrets(self, seen: Seen, others: Array) -> Array:
        """Return the belief head's targets, as [games, secrets, rivals, items] int8.

        `others` holds the rivals' `secret` records, as [games, rivals].
        """

    def penalties(self, seen: Seen, actions: Array, company: Array) -> Array:
        """Return the penalty that is subtracted from the payoff of each move.

        `company` is the first trait of the scripted rivals at its table, or -1 without any.
        """
        return np.zeros(len(actions), np.float32)

    def adapt(self) -> dict[str, float]:
        """Adjust the course after an update, and return figures for the learning curve."""
        return {}
