"""The registry of boards, one for each game."""

from .base import Board
from .riffifi.board import RiffifiBoard
from .vabanque.board import VabanqueBoard

BOARDS: dict[str, type[Board]] = {"vabanque": VabanqueBoard, "riffifi": RiffifiBoard}


def title_of(game: str) -> str:
    """Also for a game that only a newer server knows."""
    return BOARDS[game].title if game in BOARDS else game
