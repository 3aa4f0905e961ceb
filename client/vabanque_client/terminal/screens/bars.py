"""This module draws bars in characters."""

from collections.abc import Sequence

_BLOCKS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BLOCKS) - 1


def bars(shares: Sequence[float], height: int) -> list[str]:
    """Draw a bar for each share from 0 to 1, as rows from the top. Even 0 gets a mark."""
    sizes = [1 + int(share * (height * _STEPS - 1)) for share in shares]
    return [
        "".join(_BLOCKS[max(0, min(_STEPS, size - row * _STEPS))] for size in sizes)
        for row in reversed(range(height))
    ]
