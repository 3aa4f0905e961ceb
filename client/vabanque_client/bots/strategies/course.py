"""What training needs to be told of each game, beside the expert's own model of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from vabanque_protocol.games import Setup

from ...engine.layout import Array
from ...engine.state import Seen
from .model import Model

# From what the seats see, their legal actions and their styles, to their actions.
Rival = Callable[[Seen, Array, Array], Array]
UNASKED = -1  # among `secrets`: one that the seat knows, or that does not exist


class Course(ABC):
    """One game's setups, scripted rivals and true secrets."""

    model: ClassVar[Model]
    outputs: ClassVar[int]  # of the policy, for each item
    traits: ClassVar[int]  # a scripted rival's style is this many numbers from 0 to 1

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    @abstractmethod
    def setup(self, players: int) -> Setup:
        """With random options."""

    @abstractmethod
    def scripted(self, seen: Seen, mask: Array, style: Array) -> Array:
        """A `Rival` that plays by rules of thumb. `style` is [traits, games]."""

    @abstractmethod
    def secrets(self, seen: Seen, others: Array) -> Array:
        """[games, secrets, rivals, items] int8. `others` is the rivals' [games, rivals] secret."""

    def penalties(self, seen: Seen, actions: Array, company: Array) -> Array:
        """What the learner pays for each of these moves, beside its payoff.

        `company` is the first trait of the scripted rivals at its table, or -1 without any.
        """
        return np.zeros(len(actions), np.float32)

    def adapt(self) -> dict[str, float]:
        """After each update. It gives figures for the learning curve."""
        return {}
