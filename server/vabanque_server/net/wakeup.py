"""How code without Trio wakes a task."""

import trio


class Wakeup:
    """Owns one flag, which anyone may set and one task waits for."""

    def __init__(self) -> None:
        self._is_set = False
        self._waiting = trio.lowlevel.ParkingLot()

    def set(self) -> None:
        if not self._is_set:
            self._is_set = True
            self._waiting.unpark()

    def clear(self) -> None:
        self._is_set = False

    async def wait(self) -> None:
        """Returns once the flag is set, and clears it. Other tasks always get a turn first."""
        if self._is_set:
            await trio.lowlevel.checkpoint()
        else:
            await self._waiting.park()
        self._is_set = False
