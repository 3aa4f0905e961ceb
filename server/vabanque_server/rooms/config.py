"""This module defines a room's settings, and their forms on the wire and in the store."""

from collections.abc import Iterable

from attrs import frozen

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Deals
from vabanque_protocol.wire.messages import FormerHolder, Joined, RoomInfo, RoomStatus

from ..storage.schema import SavedRoom
from .seats import Seats
from .timeouts import Timeouts


@frozen
class RoomConfig:
    """A room's config is its game, clock, password hash and creator."""

    setup: Setup
    turn_ms: int = 0
    lock: str | None = None
    creator: str | None = None  # a player's id; none for a room that `play` opened
    rematch_of: str | None = None
    address: str | None = None  # of whoever opened it, against which it counts
    rated: bool = True
    creator_starts: bool = False
    pausable: bool = True
    tournament: str | None = None  # its code; its organiser is the creator
    ladder: bool = False  # a standing bot created it

    def info(
        self, code: str, state: RoomStatus, seats: Seats, paused_by: str | None = None
    ) -> RoomInfo:
        game, players, options = self.setup
        locked = self.lock is not None
        return RoomInfo(
            code,
            game.name,
            players,
            options,
            self.turn_ms,
            state,
            locked,
            seats.infos(),
            self.rated,
            self.creator_starts or None,
            paused_by,
            tournament=self.tournament,
        )

    def joined(self, code: str, seats: Seats, seat: int | None, player: str | None) -> Joined:
        game, players, options = self.setup
        former = [FormerHolder(old.seat, old.name, old.until) for old in seats.former]
        return Joined(
            room=code,
            game=game.name,
            players=players,
            options=options,
            turn_ms=self.turn_ms,
            seats=seats.infos(),
            seat=seat,
            creator=True if player and player == self.creator else None,
            former=former or None,
            rated=self.rated,
            tournament=self.tournament,
        )

    def saved(
        self, seats: Seats, kicked: Iterable[str], deals: Deals | None, timeouts: Timeouts
    ) -> SavedRoom:
        game, players, options = self.setup
        return SavedRoom(
            game=game.name,
            players=players,
            options=options,
            turn_ms=self.turn_ms,
            seats=seats.saved(),
            lock=self.lock,
            creator=self.creator,
            rematch_of=self.rematch_of,
            address=self.address,
            deals=deals,
            paused_at=timeouts.idle_since,
            kicked=list(kicked) or None,
            former=seats.former or None,
            rated=self.rated,
            creator_starts=self.creator_starts,
            pausable=self.pausable,
            stints=list(seats.stints.values()),
            pause=timeouts.pause,
            progress=timeouts.progress,
            tournament=self.tournament,
            ladder=self.ladder or None,
        )

    @classmethod
    def restored(cls, saved: SavedRoom) -> "RoomConfig":
        setup = Setup.of(saved.game, saved.players, saved.options)
        return cls(
            setup,
            saved.turn_ms,
            saved.lock,
            saved.creator,
            saved.rematch_of,
            saved.address,
            saved.rated,
            saved.creator_starts,
            saved.pausable,
            saved.tournament,
            bool(saved.ladder),
        )
