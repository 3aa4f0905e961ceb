"""This package holds the registry of boards, one for each game."""

from .base import Board
from .riffifi.board import RiffifiBoard
from .vabanque.board import VabanqueBoard

BOARDS: dict[str, type[Board]] = {"vabanque": VabanqueBoard, "riffifi": RiffifiBoard}


def title_of(game: str) -> str:
    """Return a game's title, or its name if only a newer server knows the game."""
    return BOARDS[game].title if game in BOARDS else game
