"""Observations and information states, by OpenSpiel's interface for them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel

from ...engine.layout import Array
from .state import State

_Private = pyspiel.PrivateInfoType


class Observer:
    """Owns the tensor of one kind of observation. Only that of a single seat has a tensor."""

    def __init__(self, first: State, kind: Any, params: Mapping[str, Any] | None) -> None:
        if params:
            raise ValueError(f"An observer takes no parameters, but it was given {params}.")
        if not kind.public_info:
            raise ValueError("`public_info` must be set: every observation holds what is public.")
        self._recalls, self._private = kind.perfect_recall, kind.private_info
        self.tensor: Array | None = None
        self.dict: dict[str, Array] = {}
        if self._private == _Private.SINGLE_PLAYER:
            parts = self._parts(first, 0)
            sizes = [part.size for part in parts.values()]
            self.tensor = np.zeros(sum(sizes), np.float32)
            views = np.split(self.tensor, np.cumsum(sizes)[:-1])
            for (name, part), view in zip(parts.items(), views, strict=True):
                self.dict[name] = view.reshape(part.shape)

    def set_from(self, state: State, player: int) -> None:
        if self.dict:
            for name, part in self._parts(state, state.seat(player)).items():
                self.dict[name][...] = part

    def string_from(self, state: State, player: int) -> str:
        show = state.recalled_text if self._recalls else state.picture
        if self._private == _Private.SINGLE_PLAYER:
            seat = state.seat(player)
            return f"As seat {seat}\n{show([seat])}"
        return show(range(state.num_players() if self._private == _Private.ALL_PLAYERS else 0))

    def _parts(self, state: State, seat: int) -> Mapping[str, Array]:
        parts = {"observation": state.observation(seat)}
        if self._recalls:
            parts["seat"] = np.arange(state.num_players()) == seat
            parts["history"] = state.recalled_numbers(seat)
        return parts
