"""The rules once more, in numpy, for many games at once; and what a seat observes of them."""

from .base import Engine
from .riffifi.engine import RiffifiEngine
from .vabanque.engine import VabanqueEngine

ENGINES: dict[str, type[Engine]] = {"vabanque": VabanqueEngine, "riffifi": RiffifiEngine}


def engine_of(game: str) -> type[Engine]:
    """Of a game that the rules know. Raises `ValueError` if it has none."""
    if game not in ENGINES:
        raise ValueError(f"The game {game} has no engine yet, so it has no environment.")
    return ENGINES[game]
