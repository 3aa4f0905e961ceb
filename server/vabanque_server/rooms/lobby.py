"""All rooms: opens them, finds them, brings them back from the store and lets them go."""

import itertools
import logging
import secrets
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from vabanque_protocol import STRATEGIES, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Played
from vabanque_protocol.text import printable, quote
from vabanque_protocol.wire.messages import RoomInfo, RoomList

from ..clients.players import Player
from ..storage.schema import SavedRoom
from .config import RoomConfig
from .room import Room
from .seats import Seat, Seats
from .services import RoomServices

log = logging.getLogger(__name__)

# No vowels, so no words; and few letters that sound alike.
_LETTERS = "CFGHJKLMPQRSTWXZ"
_ENDED_LISTED = 50


class Lobby:
    def __init__(self, venue: RoomServices) -> None:
        self.rooms: dict[str, Room] = {}  # the unfinished, and ended ones that someone looks at
        self.rematches: dict[str, Room] = {}  # by the code of the game before
        self._venue = venue
        self._matchmaking: dict[str, Room] = {}
        self._members: dict[str, set[Player]] = {}  # of each unfinished room
        for code, text, moves in venue.store.unfinished_rooms():
            try:
                room = self._restore(code, text, moves, ended=False)
            except Exception:
                log.warning("%s: cannot be read from the store; left there.", printable(str(code)))
            else:
                self._take_up(room)

    def open(self, terms: RoomConfig) -> Room:
        if len(self._members) >= limits.ROOMS:
            raise Refusal(Code.RATE_LIMITED, f"The server holds its most: {limits.ROOMS} rooms.")
        seats = Seats(map(Seat, range(terms.setup.players)))
        room = Room(self._new_code(), terms, seats, self._venue, self._changed)
        self.rooms[room.code] = room
        return room

    def find(self, code: str) -> Room:
        if room := self.rooms.get(code):
            return room
        try:
            if ended := self._venue.store.ended_room(code):
                room = self.rooms[code] = self._restore(code, *ended, ended=True)
                self._changed(room)
                return room
        except Exception:
            raise Refusal(Code.NO_SUCH_ROOM, "That game cannot be read from the store.") from None
        raise Refusal(Code.NO_SUCH_ROOM, f"No room has the code {quote(code)}. Check the list.")

    def match(self, setup: Setup, player: Player) -> Room:
        for room in self._matchmaking.values():
            if room.terms.setup == setup and not room.seats.of(player):
                return room
        return self.open(RoomConfig(setup, limits.PLAY_TURN_MS))

    def listing(self, player: Player) -> RoomList:
        """The player's own rooms, then those that wait, then the rest; newest first."""
        newest = [room for room in reversed(self.rooms.values()) if not room.ended]
        waiting = (room for room in newest if room.match is None)
        rooms = dict.fromkeys(itertools.chain(reversed(player.rooms.values()), waiting, newest))
        shown = itertools.islice(rooms, limits.ROOMS_LISTED)
        return RoomList([room.info() for room in shown], len(newest))

    def history(self) -> RoomList:
        rooms: list[RoomInfo] = []
        for code, text in self._venue.store.last_ended(_ENDED_LISTED):
            with suppress(Refusal, ValueError, TypeError):
                saved = SavedRoom.loads(text)
                rooms.append(
                    RoomConfig.restored(saved).info(code, "ended", Seats.restored(saved.seats))
                )
        return RoomList(rooms, len(rooms))

    def _new_code(self) -> str:
        for attempt in itertools.count():
            code = "".join(secrets.choice(_LETTERS) for _ in range(4 + attempt // 3))
            if code not in self.rooms and not self._venue.store.has_room(code):
                break
        return code

    def _restore(self, code: str, text: str, moves: Iterable[Played], ended: bool) -> Room:
        saved = SavedRoom.loads(text)
        room = Room(
            code,
            RoomConfig.restored(saved),
            Seats.restored(saved.seats),
            self._venue,
            self._changed,
        )
        room.restore(saved, moves, ended)
        if (
            len(saved.seats) != saved.players
            or any(seat.bot not in (None, *STRATEGIES) for seat in saved.seats)
            or (room.match and not room.match.to_move and not ended)
        ):
            raise ValueError("the room contradicts itself")
        return room

    def _take_up(self, room: Room) -> None:
        players = self._venue.players
        for seat in room.seats:
            if seat.player:
                name, seat.player = seat.player.name, players.bring_in(seat.player.id)
                if not seat.player.name:
                    players.rename(seat.player, name)
        self.rooms[room.code] = room
        room.settle()

    def _changed(self, room: Room) -> None:
        """Keeps every index true to the room."""
        code, players = room.code, self._venue.players
        before, now = self._members.get(code, set()), set()
        if room.ended:
            self._members.pop(code, None)
            # Until the commit, the store does not know that the room has ended.
            self._venue.outbox.once_stored(partial(self._evict, room))
        else:
            now = self._members[code] = {seat.player for seat in room.seats if seat.player}
            if room.terms.creator:
                now.add(players.bring_in(room.terms.creator))
        for player in now - before:
            player.rooms[code] = room
        for player in before - now:
            del player.rooms[code]
            players.forget_if_idle(player)
        _index(self._matchmaking, code, room, room.is_matchmaking)
        if room.terms.rematch_of:
            _index(self.rematches, room.terms.rematch_of, room, not room.ended)

    def _evict(self, room: Room) -> None:
        if not room.audience.listeners and self.rooms.get(room.code) is room:
            del self.rooms[room.code]
            del room.patience  # it refers back, and the cycle would wait for a full collection


def _index(index: dict[str, Room], key: str, room: Room, belongs: bool) -> None:
    if belongs:
        index[key] = room
    elif index.get(key) is room:
        del index[key]
