"""This module defines the interface through which the trainer learns a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from vabanque_protocol.games import Setup

from ...engine.layout import Array
from ...engine.state import Seen
from .model import Model
from .network import Widths

# A rival maps what the seats see, their legal actions and their styles to their actions.
Rival = Callable[[Seen, Array, Array], Array]
UNASKED = -1  # among `secrets`: one that the seat knows, or that does not exist
# For each sign that a scripted rival may heed: a plain rival's weight, and the range of others'.
Rules = Mapping[str, tuple[float, float, float]]


class Style:
    """A style holds the weights that scripted rivals give to each sign, for each kind of choice.

    `traits` is [signs of all choices, games]. Each trait picks one weight from its range.
    `ignored` is how often a rival ignores a sign whose weight may be 0.
    """

    def __init__(
        self,
        rules: Mapping[str, Rules],
        traits: Array,
        is_plain: Array,
        ignored: Array | float = 0.25,
    ) -> None:
        ranges = [weights for signs in rules.values() for weights in signs.values()]
        plain, low, high = np.array(ranges, np.float32).T[:, :, None]
        # A trait's later digits serve as a second random number.
        is_heeded = (low * high > 0) | (np.modf(100 * traits)[0] > ignored)
        weights = iter(np.where(is_plain, plain, (low + (high - low) * traits) * is_heeded))
        self._weights = {
            choice: {sign: next(weights) for sign in signs} for choice, signs in rules.items()
        }

    def worth(self, choice: str, signs: Mapping[str, Array]) -> Array:
        """Return the weighted sum of the signs, whose last axis is the games."""
        return np.asarray(sum(w * signs[sign] for sign, w in self._weights[choice].items()))


class Mix(NamedTuple):
    """A mix gives the share of the games for each kind of table. The rest are self-play."""

    alone: float  # among copies of one scripted rival
    varied: float  # with several scripted rivals, and perhaps with copies of itself
    sparring: float  # among frozen rivals, if there are any


class Course(ABC):
    """A course supplies a game's training setups, scripted rivals and belief targets."""

    model: ClassVar[Model]
    outputs: ClassVar[int]  # of the policy, for each item
    widths: ClassVar[Widths]  # of the network that it trains
    entropy: ClassVar[tuple[float, float]]  # the weight of its bonus, at a run's start and end
    mix: ClassVar[Mix]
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

    def gambit(self, seen: Seen, mask: Array) -> Array:
        """Narrow `mask` to a plan that self-play would hardly try, but that needs an answer."""
        return mask

    def doubt(self, seen: Seen) -> Array:
        """Return the weight of each move's entropy bonus. It is 1 for an ordinary move."""
        return np.ones(len(seen.common), np.float32)

    def penalties(self, seen: Seen, actions: Array, company: Array) -> Array:
        """Return the penalty that is subtracted from the payoff of each move.

        `company` is the first trait of the scripted rivals at its table, or -1 without any.
        """
        return np.zeros(len(actions), np.float32)

    def adapt(self) -> dict[str, float]:
        """Adjust the course after an update, and return figures for the learning curve."""
        return {}
