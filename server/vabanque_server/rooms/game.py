"""A room's game: the match, and all of it that has been packed for the wire."""

from collections.abc import Iterable

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Deals, Move
from vabanque_protocol.games.match import Match, Played
from vabanque_protocol.wire.pushes import Pushes


class RoomGame:
    """Owns one match, and keeps its pushes in step with it."""

    def __init__(self, code: str, setup: Setup, deals: Deals, moves: Iterable[Played] = ()) -> None:
        """Replays the moves. Raises `Refusal` for deals or moves that the rules do not allow."""
        self.match = Match(setup, deals)
        self.pushes = Pushes(code, setup.game.name, self.match)
        self.pushes.add_events(self.match.opening)
        for played in moves:
            self.play(*played)

    def play(self, seat: int, move: Move, timeout: bool = False) -> None:
        self.pushes.add_events(self.match.play(seat, move, timeout))
