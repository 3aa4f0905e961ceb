"""This package vectorizes the rules in numpy, for many games at once, with seats' observations."""

from .base import Engine
from .riffifi.engine import RiffifiEngine
from .vabanque.engine import VabanqueEngine

ENGINES: dict[str, type[Engine]] = {"vabanque": VabanqueEngine, "riffifi": RiffifiEngine}


def engine_of(game: str) -> type[Engine]:
    """Return the engine class of a known game, or raise `ValueError` if it has none."""
    if game not in ENGINES:
        raise ValueError(f"The game {game} has no engine yet, so it has no environment.")
    return ENGINES[game]
