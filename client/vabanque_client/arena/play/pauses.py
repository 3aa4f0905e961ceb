"""Notices when the arena itself stood still, so that no entrant is charged for that time."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio

T = TypeVar("T")

_TICK = 0.1
_ATTEMPTS = 4


async def without_pause(
    attempt: Callable[[], Awaitable[T]],
    blames_entrant: Callable[[T], bool],
    tolerance: float,
    ping: Callable[[], Awaitable[object]],
) -> T:
    """Retry an attempt that blames an entrant if the worker or its server stalled meanwhile.

    The retries are few, since an overloaded machine stalls all the time.
    """
    for _ in range(_ATTEMPTS):
        result, pause = await _timed(attempt, ping)
        if pause <= tolerance or not blames_entrant(result):
            break
    return result


async def _timed(
    attempt: Callable[[], Awaitable[T]], ping: Callable[[], Awaitable[object]]
) -> tuple[T, float]:
    """Run an attempt, and return its result with the longest stall in seconds."""
    last, longest = trio.current_time(), 0.0

    def tick() -> None:
        nonlocal last, longest
        before, last = last, trio.current_time()
        longest = max(longest, last - before - _TICK)

    async def keep_ticking() -> None:
        while True:
            await trio.sleep(_TICK)
            await ping()
            tick()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(keep_ticking)
        result = await attempt()
        tick()
        nursery.cancel_scope.cancel()
    return result, longest
