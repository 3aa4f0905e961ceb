"""A whole position, secrets and all, for a bot to search from."""

from typing import Any

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games.base import Game, Move, View, winners


class Position:
    """Immutable: `play` gives a new one. Get one from `Turn.imagine`."""

    __slots__ = ("_game", "_position")

    def __init__(self, game: Game[Any], position: Any) -> None:
        self._game = game
        self._position = position

    @property
    def to_move(self) -> int | None:
        """None once the game is over."""
        return next(iter(self._game.to_move(self._position)), None)

    @property
    def legal(self) -> list[Move]:
        """The moves of the seat to move."""
        seat = self.to_move
        return [] if seat is None else [dict(m) for m in self._game.legal(self._position, seat)]

    @property
    def view(self) -> View:
        return self._game.view(self._position)

    def private(self, seat: int) -> View:
        return self._game.private(self._position, seat)

    @property
    def scores(self) -> list[int]:
        return self._game.scores(self._position)

    @property
    def winners(self) -> list[int]:
        """Empty until the game is over."""
        return winners(self.scores) if self.to_move is None else []

    def play(self, move: Move) -> "Position":
        """Raises `ValueError` for a move that is not legal."""
        game, seat = self._game, self.to_move
        if seat is None:
            raise ValueError("The game is over.")
        try:
            move = game.check_move(self._position, seat, move)
        except Refusal as refusal:
            raise ValueError(refusal.message) from None
        return Position(game, game.play(self._position, seat, move)[0])
