"""The arena loads this bot at the start, to find out whether the sandbox works."""

from typing import Any


class Probe:
    """This minimal bot is loaded but never plays."""

    def move(self, turn: Any) -> Any:
        return turn.legal[0]
