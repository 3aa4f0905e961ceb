"""What is fixed about a room when it opens."""

from attrs import frozen

from vabanque_protocol.games import Setup
from vabanque_protocol.messages import RoomInfo

from .seats import Seats


@frozen
class Terms:
    setup: Setup
    turn_ms: int = 0
    lock: str | None = None
    creator: str | None = None  # a player's id; none for a room that `play` opened
    rematch_of: str | None = None

    def info(self, code: str, state: str, seats: Seats) -> RoomInfo:
        game, players, options = self.setup
        locked = self.lock is not None
        return RoomInfo(
            code, game.name, players, options, self.turn_ms, state, locked, seats.infos()
        )
