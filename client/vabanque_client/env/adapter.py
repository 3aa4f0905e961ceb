"""This module holds the code that the PettingZoo and Gymnasium environments share."""

from collections.abc import Iterable

import numpy as np
from gymnasium.spaces import Box

from vabanque_protocol.games import Setup

from ..bots.api import Position
from ..bots.arguments import wrong
from ..engine import engine_of
from .episode import Episode

RENDER_MODES = ["ansi", "human"]
NOT_RESET = "No game has begun. Call reset() first."


class Adapter:
    """This base class of both environments holds the current episode and renders it."""

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise wrong("render_mode", '"ansi", "human" or None', render_mode)
        self.render_mode = render_mode
        self._setup = setup
        self._engine = engine_of(setup.game.name)
        self._episode: Episode | None = None

    @property
    def position(self) -> Position:
        """The true position, secrets and all."""
        return self._begun().position

    def _begun(self) -> Episode:
        if self._episode is None:
            raise ValueError(NOT_RESET)
        return self._episode

    def _box(self) -> Box:
        layout = self._engine.observer.layout
        return Box(layout.low, layout.high, dtype=np.float32)

    def _render(self, seats: Iterable[int]) -> str | None:
        text = self._begun().picture(seats)
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None
