"""This module checks a batch's actions. A wrong one raises `ValueError`, which names its slot."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..engine.layout import Array


def check_actions(actions: ArrayLike, size: int, count: int) -> Array:
    """Return an index below `count` for each of `size` slots."""
    array = _integers(actions, size)
    if array.min() < 0 or array.max() >= count:
        slot = int(np.argmax((array < 0) | (array >= count)))
        raise ValueError(
            f"The action in slot {slot} must be from 0 to {count - 1}, not {array[slot]}."
        )
    return array.astype(np.intp)


def check_legal(actions: Array, mask: Array, slots: Array | range) -> None:
    """Check each game's action against its mask. `slots` has the games' slots."""
    legal = mask.take(np.arange(0, mask.size, mask.shape[1]) + actions)
    if not legal.all():
        game = int(legal.argmin())
        raise ValueError(
            f"Action {actions[game]} is not legal in slot {slots[game]}. "
            f"Its mask allows {np.flatnonzero(mask[game]).tolist()}."
        )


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
