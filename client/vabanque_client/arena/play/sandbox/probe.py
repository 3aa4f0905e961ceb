"""The bot that is loaded at the start, to find out whether the sandbox works."""

from typing import Any


class Probe:
    """It never plays."""

    def move(self, turn: Any) -> Any:
        return turn.legal[0]
