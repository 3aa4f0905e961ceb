"""This module opens rooms, finds them, restores them from the store and evicts them."""

import itertools
import logging
import secrets
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from typing import Protocol

import attrs

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.text import printable, quote
from vabanque_protocol.wire.messages import Person, RoomInfo

from ..clients.client import Client
from ..clients.members import Members
from ..clients.players import Player, Players
from ..clients.scheduler import Scheduler
from ..storage.errors import StoreError
from ..storage.schema import SavedRoom
from ..storage.store import StoredGame
from .archive import unreadable
from .config import RoomConfig
from .listing import RoomListing
from .lobby_feed import LobbyFeed
from .room import Room
from .room_quota import RoomQuota
from .seats import Seats
from .services import RoomServices

log = logging.getLogger(__name__)

# No vowels, so no words; and few letters that sound alike.
_LETTERS = "CFGHJKLMPQRSTWXZ"


class TableListener(Protocol):
    """A table listener follows the rooms that belong to tournaments."""

    def room_changed(self, room: Room) -> None: ...
    def room_ended(self, room: Room, is_void: bool) -> None: ...


class Lobby:
    """The lobby is the registry of all rooms. It alone turns a code into a room."""

    def __init__(
        self,
        services: RoomServices,
        players: Players,
        members: Members,
        scheduler: Scheduler,
        quota: RoomQuota,
    ) -> None:
        self.rooms: dict[str, Room] = {}  # the unfinished, and ended ones that someone looks at
        self.rematches: dict[str, Room] = {}  # by the code of the game before
        self.tournament_codes: set[str] = set()  # which share the rooms' stock
        self.table_listener: TableListener | None = None
        self.listing = RoomListing(services.store)
        self.feed = LobbyFeed(
            self.listing, self._people_to_push, services.clock, services.outbox, scheduler
        )
        self._services = services
        self._store = services.store
        self._players = players
        self._members = members
        self._scheduler = scheduler
        self._quota = quota
        self._matchmaking: defaultdict[Hashable, dict[str, Room]] = defaultdict(dict)
        self._players_in: dict[str, set[Player]] = {}  # of each unfinished room
        for code, read in self._store.unfinished_rooms():
            try:
                room = self._restore(code, read())
            except (StoreError, Refusal):
                log.warning("%s: cannot be read from the store; left there.", printable(code))
            else:
                self._reopen(room)

    @property
    def has_space_to_spare(self) -> bool:
        return self._quota.has_space_to_spare

    def make_space(self, address: str | None, count: int = 1) -> None:
        """Make sure that the address may open this many rooms, or raise `Refusal`."""
        self._quota.make_space(address, count)

    def attend(self, room: Room, is_attended: bool) -> None:
        """Keep a tournament's game running though nobody is in the room, or stop doing so."""
        room.is_attended = is_attended
        self._scheduler.defer(room.config.address, room.attend)

    def open(self, config: RoomConfig) -> Room:
        """Open an empty room, or raise `Refusal`. The caller must then admit someone."""
        self.make_space(config.address)
        seats = Seats.empty(config.setup.players)
        room = Room(self.new_code(), config, seats, self._services, self)
        self.rooms[room.code] = room
        self._quota.opened(room)
        return room

    def find(self, code: str) -> Room:
        if room := self.rooms.get(code):
            return room
        try:
            saved = self._store.ended_room(code)
            room = self._room_of(code, saved) if saved else None
        except (StoreError, Refusal):
            raise unreadable() from None
        if room is None and code in self.tournament_codes:
            raise Refusal(
                Code.NO_SUCH_ROOM, f"{code} is a tournament, and not a room. Join it as one."
            )
        if room is None:
            raise Refusal(Code.NO_SUCH_ROOM, f"No room has the code {quote(code)}. Check the list.")
        room.archive()
        self.rooms[code] = room
        self.ended_room_changed(room)
        return room

    def match(self, setup: Setup, player: Player, address: str | None) -> Room:
        for room in self._matchmaking[_kind_of(setup)].values():
            if not room.seats.of(player.id):
                return room
        return self.open(RoomConfig(setup, limits.PLAY_TURN_MS, address=address))

    def rooms_of(self, player: Player) -> list[Room]:
        """Return the unfinished rooms that a player sits in or created, oldest first."""
        return [self.rooms[code] for code in player.rooms]

    def people(self, most: int) -> list[Person]:
        """List who is on, longest first, each with the newest room that they sit in or watch."""
        people = []
        for player in itertools.islice(self._players.online.values(), most):
            client, is_member = player.client, self._members.find(player.id) is not None
            assert client
            seats = (code for code, sits in reversed(player.rooms.items()) if sits)
            sits = next((code for code in seats if code in self.listing), None)
            watches = next((code for code in client.rooms if code in self.listing), None)
            watching = True if watches and not sits else None
            people.append(
                Person(player.name, is_member, sits or watches, watching, player.is_program or None)
            )
        return people

    def kick(self, room: Room, identity: str, by: str) -> None:
        """Kick a player from a room, and from its rematch if that has yet to start."""
        room.kick(identity, self._players.find(identity), by)
        rematch = self.rematches.get(room.code)
        if rematch and rematch.state == "waiting":
            rematch.kick(identity, self._players.find(identity), by)
        if room.ended and (saved := self._store.ended_room(room.code)):
            self._store.update_ended(room.code, attrs.evolve(saved, kicked=[*room.access.kicked]))

    def note_new_member(self, player: Player) -> None:
        """Have the games under way count for a player who has just registered."""
        self.feed.note_change()
        for room in self.rooms_of(player):
            self._scheduler.defer(player.address, room.settle)

    def release_holds(self, identity: str) -> None:
        for room in list(self.rooms.values()):
            if any(seat.hold and seat.hold.id == identity for seat in room.seats):
                room.seats.release_hold(identity)
                room.settle()

    def resume(self, client: Client, codes: list[str]) -> None:
        """Return a player to their seats, a room at a time, so that others are served between."""
        self.feed.note_change()
        for code in codes:
            self._scheduler.defer(client.address, partial(self._resume_in, client, code))

    def depart(self, client: Client, payer: str | None) -> None:
        """Unsubscribe a client from the lobby and, a room at a time, from every room."""
        self.feed.remove(client)
        self.feed.note_change()
        for code in client.rooms:
            self._scheduler.defer(payer, partial(self._depart_from, client, code))

    def room_changed(self, room: Room, info: RoomInfo) -> None:
        """Update every index after a change in an unfinished room."""
        players = {seat.player for seat in room.seats if seat.player}
        if room.config.creator:
            players.add(self._players.get_or_add(room.config.creator))
        self._index(room, players)
        self._players_in[room.code] = players
        self._quota.changed(room)
        if not room.config.ladder:
            self.listing.put(info, room.config.address)
            self.feed.note_change()
        if room.config.tournament and self.table_listener:
            self.table_listener.room_changed(room)

    def room_ended(self, room: Room, is_void: bool) -> None:
        self._index(room, set())
        del self._players_in[room.code]
        self._quota.ended(room)
        if not room.config.ladder:
            self.listing.remove(room.code)
            if room.is_kept:
                self.listing.ended.appendleft(room.info().packed())
            self.feed.note_change()
        if room.config.tournament and self.table_listener:
            self.table_listener.room_ended(room, is_void)
        self.ended_room_changed(room)

    def ended_room_changed(self, room: Room) -> None:
        # Until the commit, the store does not know that the room has ended.
        self._services.outbox.after_commit(partial(self._evict, room))

    def client_saw_end(self, client: Client, code: str) -> None:
        """Keep a client in its last ended room, for chat and a rematch, and in no other."""
        earlier, client.ended_room = client.ended_room, code
        if earlier and earlier != code:
            self.rooms[earlier].depart(client)

    def _people_to_push(self) -> tuple[list[Person], int]:
        return self.people(limits.PLAYERS_PUSHED), len(self._players.online)

    def _resume_in(self, client: Client, code: str) -> None:
        with suppress(Refusal):  # it may have ended meanwhile, with nothing to keep
            if not client.closed:
                room, player = self.find(code), self._players.of(client)
                room.access.check(player.id)
                room.admit(client, player, room.seats.of(player.id), None)

    def _depart_from(self, client: Client, code: str) -> None:
        if code in client.rooms:
            self.rooms[code].depart(client)

    def _index(self, room: Room, players: set[Player]) -> None:
        code = room.code
        for player in players:
            player.rooms[code] = room.seats.of(player.id) is not None
        for player in self._players_in.get(code, players) - players:
            del player.rooms[code]
            self._players.forget_if_idle(player)
        _enter(self._matchmaking[_kind_of(room.config.setup)], code, room, room.is_matchmaking)
        if room.config.rematch_of:
            _enter(self.rematches, room.config.rematch_of, room, not room.ended)

    def new_code(self) -> str:
        # Long enough that at most a quarter are taken, so the first try nearly always does.
        taken, length = self._store.games_kept + len(self.rooms), 4
        while 4 * taken > len(_LETTERS) ** length:
            length += 1
        while True:
            code = "".join(secrets.choice(_LETTERS) for _ in range(length))
            if (
                code not in self.rooms
                and code not in self.tournament_codes
                and not self._store.has_code(code)
            ):
                return code

    def _room_of(self, code: str, saved: SavedRoom) -> Room:
        config, seats = RoomConfig.restored(saved), Seats.restored(saved)
        room = Room(code, config, seats, self._services, self)
        room.restore_people(saved)
        return room

    def _restore(self, code: str, stored: StoredGame) -> Room:
        """Rebuild a stored room. Raises `StoreError`, or `Refusal` if it breaks the rules."""
        room = self._room_of(code, stored.room)
        room.restore(stored)
        if room.match and not room.match.to_move:
            raise StoreError("an unfinished game has no move left")
        return room

    def _reopen(self, room: Room) -> None:
        for seat in room.seats:
            if seat.player:
                saved, seat.player = seat.player, self._players.get_or_add(seat.player.id)
                if not seat.player.name:
                    self._players.rename(seat.player, saved.name)
                    self._players.mark(seat.player, saved.is_program)
                    seat.player.in_browser = saved.in_browser
        self.rooms[room.code] = room
        self._quota.opened(room)
        room.settle()

    def _evict(self, room: Room) -> None:
        if not room.subscribers.clients and self.rooms.get(room.code) is room:
            del self.rooms[room.code]


def _kind_of(setup: Setup) -> Hashable:
    return setup.game.name, setup.players, *setup.options.values()


def _enter(index: dict[str, Room], key: str, room: Room, belongs: bool) -> None:
    if belongs:
        index[key] = room
    elif index.get(key) is room:
        del index[key]
