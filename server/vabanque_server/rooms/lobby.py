"""All rooms: opens them, finds them, brings them back from the store and lets them go."""

import itertools
import logging
import secrets
from contextlib import suppress
from functools import partial

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.text import printable, quote
from vabanque_protocol.wire.messages import RoomInfo, RoomList

from ..clients.client import Client
from ..clients.players import Player, Players
from ..storage.store import StoredGame, StoreError
from .config import RoomConfig
from .room import Room
from .seats import Seats
from .services import RoomServices

log = logging.getLogger(__name__)

# No vowels, so no words; and few letters that sound alike.
_LETTERS = "CFGHJKLMPQRSTWXZ"
_ENDED_LISTED = 50


class Lobby:
    """Owns the rooms and every index of them. It alone turns a code into a room."""

    def __init__(self, services: RoomServices, players: Players) -> None:
        self.rooms: dict[str, Room] = {}  # the unfinished, and ended ones that someone looks at
        self.rematches: dict[str, Room] = {}  # by the code of the game before
        self._services = services
        self._store = services.store
        self._players = players
        self._matchmaking: dict[str, Room] = {}
        self._members: dict[str, set[Player]] = {}  # of each unfinished room
        for code, read in self._store.unfinished_rooms():
            try:
                room = self._restore(code, read(), ended=False)
            except (StoreError, Refusal):
                log.warning("%s: cannot be read from the store; left there.", printable(code))
            else:
                self._take_up(room)

    def open(self, config: RoomConfig) -> Room:
        if len(self._members) >= limits.ROOMS:
            raise Refusal(Code.RATE_LIMITED, f"The server holds its most: {limits.ROOMS} rooms.")
        seats = Seats.empty(config.setup.players)
        room = Room(self._new_code(), config, seats, self._services, self)
        self.rooms[room.code] = room
        return room

    def find(self, code: str) -> Room:
        if room := self.rooms.get(code):
            return room
        try:
            stored = self._store.ended_room(code)
            room = self._restore(code, stored, ended=True) if stored else None
        except (StoreError, Refusal):
            raise Refusal(Code.NO_SUCH_ROOM, "That game cannot be read from the store.") from None
        if room is None:
            raise Refusal(Code.NO_SUCH_ROOM, f"No room has the code {quote(code)}. Check the list.")
        self.rooms[code] = room
        self.room_changed(room)
        return room

    def match(self, setup: Setup, player: Player) -> Room:
        for room in self._matchmaking.values():
            if room.config.setup == setup and not room.seats.of(player.id):
                return room
        return self.open(RoomConfig(setup, limits.PLAY_TURN_MS))

    def rooms_of(self, player: Player) -> list[Room]:
        """The unfinished ones that they sit in or created, oldest first."""
        return [self.rooms[code] for code in player.rooms]

    def depart(self, client: Client) -> None:
        """From every room."""
        for code in list(client.rooms):
            self.rooms[code].depart(client)

    def listing(self, player: Player) -> RoomList:
        """The player's own rooms, then those that wait, then the rest; newest first."""
        newest = [room for room in reversed(self.rooms.values()) if not room.ended]
        waiting = (room for room in newest if room.match is None)
        rooms = dict.fromkeys(itertools.chain(reversed(self.rooms_of(player)), waiting, newest))
        shown = itertools.islice(rooms, limits.ROOMS_LISTED)
        return RoomList([room.info() for room in shown], len(newest))

    def history(self) -> RoomList:
        rooms: list[RoomInfo] = []
        for code, saved in self._store.last_ended(_ENDED_LISTED):
            with suppress(Refusal):
                config = RoomConfig.restored(saved)
                rooms.append(config.info(code, "ended", Seats.restored(saved.seats)))
        return RoomList(rooms, len(rooms))

    def room_changed(self, room: Room) -> None:
        """Keeps every index true to the room."""
        code, members = room.code, set[Player]()
        before = self._members.get(code, set())
        if room.ended:
            self._members.pop(code, None)
            # Until the commit, the store does not know that the room has ended.
            self._services.outbox.once_stored(partial(self._evict, room))
        else:
            members = self._members[code] = {seat.player for seat in room.seats if seat.player}
            if room.config.creator:
                members.add(self._players.bring_in(room.config.creator))
        for player in members:
            player.rooms[code] = room.seats.of(player.id) is not None
        for player in before - members:
            del player.rooms[code]
            self._players.forget_if_idle(player)
        _index(self._matchmaking, code, room, room.is_matchmaking)
        if room.config.rematch_of:
            _index(self.rematches, room.config.rematch_of, room, not room.ended)

    def client_saw_end(self, client: Client, code: str) -> None:
        """A client keeps its last ended room, for chat and a rematch, and lets go of any other."""
        earlier, client.ended_room = client.ended_room, code
        if earlier and earlier != code:
            self.rooms[earlier].depart(client)

    def _new_code(self) -> str:
        for attempt in itertools.count():
            code = "".join(secrets.choice(_LETTERS) for _ in range(4 + attempt // 3))
            if code not in self.rooms and not self._store.has_room(code):
                break
        return code

    def _restore(self, code: str, stored: StoredGame, ended: bool) -> Room:
        """Raises `Refusal` for what the rules do not allow, or `StoreError`."""
        saved = stored.room
        config, seats = RoomConfig.restored(saved), Seats.restored(saved.seats)
        room = Room(code, config, seats, self._services, self)
        room.restore(saved, stored.moves, ended)
        if room.match and not room.match.to_move and not ended:
            raise StoreError("an unfinished game has no move left")
        return room

    def _take_up(self, room: Room) -> None:
        for seat in room.seats:
            if seat.player:
                name, seat.player = seat.player.name, self._players.bring_in(seat.player.id)
                if not seat.player.name:
                    self._players.rename(seat.player, name)
        self.rooms[room.code] = room
        room.settle()

    def _evict(self, room: Room) -> None:
        if not room.subscribers.clients and self.rooms.get(room.code) is room:
            del self.rooms[room.code]


def _index(index: dict[str, Room], key: str, room: Room, belongs: bool) -> None:
    if belongs:
        index[key] = room
    elif index.get(key) is room:
        del index[key]
