"""The registry of boards, one for each game."""

from .base import Board
from .riffifi.board import RiffifiBoard
from .vabanque.board import VabanqueBoard

BOARDS: dict[str, type[Board]] = {"vabanque": VabanqueBoard, "riffifi": RiffifiBoard}
