"""This module reuses the memory of large arrays once nobody holds them."""

import weakref

import numpy as np

from ..engine.layout import Array

_KEPT = 2  # a caller's loop holds the last array while it asks for the next


class Buffers:
    """This pool reuses the memory of the last few arrays of one shape.

    The system clears fresh memory first, which for a large batch costs as much as a step.
    """

    def __init__(self, shape: tuple[int, int]) -> None:
        self._shape = shape
        self._lent: list[tuple[Array, weakref.ref[Array]]] = []

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Buffers, (self._shape,)  # a copy lends memory of its own

    def empty(self) -> Array:
        """Return a float32 array that shares no memory with any array that is still in use."""
        free = next((i for i, (_, lent) in enumerate(self._lent) if lent() is None), None)
        if free is None:
            memory = np.empty(self._shape, np.float32)
        else:
            memory, _ = self._lent.pop(free)
        # Through a memoryview, so that every view of the result has `array` as its base.
        array = np.frombuffer(memory.data, np.float32)
        self._lent = [*self._lent, (memory, weakref.ref(array))][-_KEPT:]
        return array.reshape(self._shape)
