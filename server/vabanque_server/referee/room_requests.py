"""This module handles requests about rooms, and decides who may do what."""

import logging

import attrs

from vabanque_protocol import DEFAULT_STRATEGY, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.record import Record
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId, unstructure
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.messages import (
    Notice,
    Ok,
    RecordReply,
    RoomList,
    encode_with_rooms,
)

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.players import KnownPlayer, Players, no_such_player
from ..quota import CountQuota
from ..rooms.access import Access
from ..rooms.config import RoomConfig
from ..rooms.house_bots import HouseBots
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..rooms.seats import Hold, Seat
from ..standing.registry import StandingBots
from ..storage.schema import NOBODY
from ..tournaments.organising import Organising
from .freeing import check_may_free
from .passwords import RoomLocks

log = logging.getLogger(__name__)

Id = RequestId | None


@attrs.frozen
class RoomRequests:
    """These handlers check requests about rooms, and then call the `Room`.

    It checks moves itself.
    """

    _outbox: Outbox
    _players: Players
    _house_bots: HouseBots
    _lobby: Lobby
    _locks: RoomLocks
    _watchers: CountQuota
    _organising: Organising
    _standing: StandingBots

    def move(self, client: Client, request: requests.MakeMove, request_id: Id) -> None:
        self._lobby.find(request.room).move(client, request.step, request.move, request_id)

    def create(self, client: Client, request: requests.Create, request_id: Id) -> None:
        player = self._players.of(client)
        setup = Setup.of(request.game, request.players, request.options)
        if not request.sit:
            self._watchers.check(client.address)
        self._make_space_for_room(client)
        self._lobby.make_space(client.address)  # before the password's hash, which is costly
        lock = self._locks.lock_with(client, request.password) if request.password else None
        if client.terms:
            self._standing.allow_ladder_room(player)
        config = RoomConfig(
            setup,
            request.turn_ms,
            lock,
            player.id,
            address=client.address,
            rated=request.rated,
            creator_starts=request.creator_starts,
            pausable=request.pausable,
            ladder=client.terms is not None,
        )
        room = self._lobby.open(config)
        room.admit(client, player, room.seats[0] if request.sit else None, request_id)

    def join(self, client: Client, request: requests.Join, request_id: Id) -> None:
        room = self._unlock(client, request.room, request.password)
        room.prepare_game(client)
        seat = room.seats.of(client.player_id)
        if not seat and not room.ended:
            seat = room.seats.pick(request.seat, client.player_id)
            if room.config.tournament and not seat.hold:
                raise Refusal(
                    Code.ROOM_FULL, "A tournament's organiser gives out its seats. You can watch."
                )
            self._make_space_for_room(client, room)
        room.admit(client, self._players.of(client), seat, request_id)

    def play(self, client: Client, request: requests.Play, request_id: Id) -> None:
        player = self._players.of(client)
        setup = Setup.of(request.game, request.players, request.options)
        self._make_space_for_room(client)
        room = self._lobby.match(setup, player, client.address)
        room.admit(client, player, room.seats.pick(None, player.id), request_id)

    def watch(self, client: Client, request: requests.Watch, request_id: Id) -> None:
        room = self._unlock(client, request.room, request.password)
        room.prepare_game(client)
        seat = room.seats.of(client.player_id)
        if not seat and not room.ended and client not in room.subscribers.clients:
            self._watchers.check(client.address)
        if client.is_screen:
            self._show_on_screen(client, room, request_id)
        else:
            self._make_space_for_room(client, room)
            room.admit(client, self._players.of(client), seat, request_id)

    def add_bot(self, client: Client, request: requests.AddBot, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        if not room.belongs_to(client.player_id):
            raise Refusal(Code.NOT_SEATED, "Only a room's creator and its players may add bots.")
        if room.ended:
            raise Refusal(Code.ROOM_FULL, "This room has ended. Create another.")
        creator = self._players.find(room.config.creator)
        if (
            room.config.creator_starts
            and creator
            and creator.id != client.player_id
            and room.has_place(creator)
        ):
            cause = f"{isolate(creator.name)} created this room, and decides when bots fill it"
            raise Refusal(Code.NOT_ALLOWED, f"{cause}. Ask them in the chat.")
        seat = room.seats.pick(request.seat, None)
        self._house_bots.usage.check(room.config.address)
        self._outbox.send(client, Ok().encode(request_id))
        room.add_bot(seat, request.strategy or DEFAULT_STRATEGY)
        room.settle()

    def set_rated(self, client: Client, request: requests.SetRated, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        if room.config.creator != client.player_id:
            raise Refusal(
                Code.NOT_ALLOWED, "Only the room's creator may choose whether it is rated."
            )
        if (
            room.state != "waiting"
            or room.config.tournament
            or any(s.player and s.player.id != client.player_id for s in room.seats)
        ):
            cause = "Whether a game is rated is fixed once it starts, or someone else has a seat"
            raise Refusal(Code.NOT_ALLOWED, f"{cause}. Create another room.")
        self._outbox.send(client, Ok().encode(request_id))
        room.config = attrs.evolve(room.config, rated=request.rated)
        room.settle()

    def pause(self, client: Client, request: requests.Pause, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        seat = None if room.config.tournament else room.seats.of(client.player_id)
        if room.config.tournament:
            self._organising.check_organises(client, room)
        elif seat is None:
            raise Refusal(Code.NOT_SEATED, "Only a game's players may pause it, or end its pause.")
        if room.config.creator is None or not room.config.pausable:
            raise Refusal(Code.NOT_ALLOWED, "This room has no pauses. One that you create has.")
        if room.state in ("waiting", "ended"):
            when = "is over" if room.ended else "has not begun"
            raise Refusal(Code.NOT_ALLOWED, f"The game {when}, so there is nothing to pause.")
        if seat and request.on and not room.timeouts.pause and seat.pauses >= limits.PAUSES:
            raise Refusal(
                Code.NOT_ALLOWED, f"You have used your {limits.PAUSES} pauses in this game."
            )
        self._outbox.send(client, Ok().encode(request_id))
        room.set_pause(request.on, seat)

    def stand_in(self, client: Client, request: requests.StandIn, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        seat = room.seats.numbered(request.seat)
        if not room.belongs_to(client.player_id):
            raise Refusal(Code.NOT_SEATED, "Only a room's creator and its players may ask that.")
        # Or an entrant of the arena could have a rival's seat played.
        if room.config.turn_ms and not room.config.tournament:
            raise Refusal(Code.NOT_ALLOWED, "This game has a clock, which moves for late players.")
        is_waited_for = seat is room.turns.mover and not room.ended and not room.timeouts.pause
        if not (
            is_waited_for and seat.player and (not seat.player.client or room.is_overdue(seat))
        ):
            raise Refusal(
                Code.NOT_ALLOWED,
                "A bot can stand in only for the player to move, if they are disconnected "
                f"or have kept the table waiting for {limits.FREE_SEAT_AFTER // 60} minutes.",
            )
        self._outbox.send(client, Ok().encode(request_id))
        if not seat.bot:
            room.stand_in(seat)

    def leave(self, client: Client, request: requests.Leave, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        self._outbox.send(client, Ok().encode(request_id))
        if not room.ended and room.seats.of(client.player_id):
            self._organising.left_table(room, client.player_id)
        room.leave(client)

    def list_rooms(self, client: Client, request: requests.ListRooms, request_id: Id) -> None:
        listing = self._lobby.listing
        if request.ended:
            reply = encode_with_rooms(RoomList([], len(listing.ended)), listing.ended, request_id)
        else:
            rooms = listing.shown(first=reversed(self._players.of(client).rooms))
            reply = encode_with_rooms(RoomList([], len(listing)), rooms.values(), request_id)
        self._outbox.send(client, reply)

    def watch_lobby(self, client: Client, request: requests.WatchLobby, request_id: Id) -> None:
        if request.on:
            self._lobby.feed.add(client, request_id)
        else:
            self._lobby.feed.remove(client)
            self._outbox.send(client, Ok().encode(request_id))

    def get_record(self, client: Client, request: requests.GetRecord, request_id: Id) -> None:
        record = unstructure(self.record_of(client, request.room, request.password))
        self._outbox.send(client, RecordReply(request.room, record).encode(request_id))

    def record_of(self, client: Client, code: str, password: str) -> Record:
        """Return an ended game's record, if the client may see it. Raises `Postponed` too."""
        room = self._unlock(client, code, password)
        room.prepare_game(client)
        game = room.find_game() if room.ended else None
        if game is None:
            cause = "This room never started" if room.ended else "This game has not ended"
            raise Refusal(Code.NOT_FINISHED, f"{cause}. A record exists from a game's end on.")
        return Record.of(room.config.setup, game.match, room.seats.names())

    def free_seat(self, client: Client, request: requests.FreeSeat, request_id: Id) -> None:
        player, room = self._players.of(client), self._lobby.find(request.room)
        seat = room.seats.numbered(request.seat)
        creator = self._players.find(room.config.creator)
        check_may_free(room, seat, player, creator, hands_on=request.to is not None)
        if room.config.tournament:
            free = self._organising.check_may_free(client, room, seat, request.to)
            self._outbox.send(client, Ok().encode(request_id))
            free()
            return
        hold = None
        if request.to:
            heir = self._named(request.to)
            if heir.id in room.access.kicked or room.seats.of(heir.id):
                cause = (
                    "has a seat here" if room.seats.of(heir.id) else "was kicked out of this room"
                )
                raise Refusal(Code.NOT_ALLOWED, f"{isolate(heir.name)} {cause}. Name someone else.")
            hold = Hold(heir.id, heir.name)
        self._outbox.send(client, Ok().encode(request_id))
        room.free(seat, player.name, hold)

    def kick(self, client: Client, request: requests.Kick, request_id: Id) -> None:
        player, room = self._players.of(client), self._lobby.find(request.room)
        if room.config.creator != player.id:
            raise Refusal(Code.NOT_ALLOWED, "Only the room's creator may kick.")
        known = self._named(request.name)
        if known.id == player.id:
            raise Refusal(Code.NOT_ALLOWED, "You cannot kick yourself. `leave` instead.")
        self._organising.check_may_kick(room, known.id)
        log.info("%s: %s kicked %s", room.code, isolate(player.name), isolate(known.name))
        self._outbox.send(client, Ok().encode(request_id))
        self._lobby.kick(room, known.id, player.name)

    def rematch(self, client: Client, request: requests.Rematch, request_id: Id) -> None:
        player, last = self._players.of(client), self._lobby.find(request.room)
        old_seat = last.seats.of(player.id)
        if old_seat is None:
            raise Refusal(Code.NOT_SEATED, "Only a game's players may ask for a rematch.")
        if not last.ended:
            raise Refusal(Code.NOT_FINISHED, "This game has not ended. Ask when it has.")
        room = self._lobby.rematches.get(last.code)
        (room or last).access.check(player.id)
        self._make_space_for_room(client, room)
        is_first = room is None
        room = room or self._open_rematch(last, client)
        old_place = room.seats[old_seat.number]
        is_free = old_place.is_open and (old_place.hold is None or old_place.hold.id == player.id)
        seat = room.seats.of(player.id) or room.seats.pick(
            old_seat.number if is_free else None, player.id
        )
        is_news = seat.player is None
        room.admit(client, player, seat, request_id)
        if is_news:
            last.announcer.notice("rematch", old_seat.number, player.name, room.code)
        if is_first:
            self._standing.follow_rematch(last, room, player)

    def _show_on_screen(self, screen: Client, room: Room, request_id: Id) -> None:
        others = screen.rooms - {screen.ended_room, room.code}
        if not room.ended and len(others) >= limits.ROOMS_PER_PLAYER:
            cause = f"A screen may watch {limits.ROOMS_PER_PLAYER} rooms"
            raise Refusal(Code.RATE_LIMITED, f"{cause}. `leave` one first.")
        room.admit(screen, None, None, request_id)
        if rematch := self._lobby.rematches.get(room.code):  # it may have missed the notice
            message = f"The rematch is in room {rematch.code}."
            notice = Notice(room.code, "rematch", 0, message, rematch.code)
            self._outbox.send(screen, notice.encode())

    def _open_rematch(self, last: Room, client: Client) -> Room:
        bots = {seat.number: seat.bot for seat in last.seats if seat.bot and not seat.player}
        self._house_bots.usage.check(client.address, len(bots))
        if client.terms:
            self._standing.allow_ladder_room(self._players.of(client))
        config = attrs.evolve(
            last.config,
            creator=client.player_id,
            rematch_of=last.code,
            address=client.address,
            tournament=None,
            ladder=client.terms is not None,
        )
        room = self._lobby.open(config)
        for number, strategy in bots.items():
            room.add_bot(room.seats[number], strategy)
        room.access, room.holds_for_rematch = Access(last.access.kicked), True
        for old in last.seats:
            if old.is_program or self._has_moved_on(old):  # a bot comes at once, or not at all
                continue
            if old.player and old.player.id not in (NOBODY, *room.access.kicked):
                room.seats[old.number].hold = Hold(old.player.id, old.player.name)
        return room

    def _has_moved_on(self, old: Seat) -> bool:
        """Tell whether a seat's player is a released bot, which is unmarked, in its next room."""
        player = self._players.find(old.player.id) if old.player else None
        is_bot = player and player.client and not player.client.updates
        return bool(player and is_bot and self._players.has_seat(player.id))

    def _named(self, name: str) -> KnownPlayer:
        if known := self._players.named(name):
            return known
        raise no_such_player(name, "or of someone who is on or has a seat")

    def _unlock(self, client: Client, code: str, password: str) -> Room:
        room = self._lobby.find(code)
        lock = room.config.lock
        player = client.player_id
        room.access.check(player)
        if lock is None or room.belongs_to(player) or client in room.subscribers.clients:
            return room
        holds = [seat.hold.id for seat in room.seats if seat.hold]
        if player in room.access.invited or player in holds:
            return room
        if self._organising.lets_into(client, room):
            return room
        if password and self._locks.opens(client, lock, password):
            return room
        cause = "That is not this room's password" if password else "This room has a password"
        raise Refusal(Code.BAD_PASSWORD, f"{cause}. Ask its players for it.")

    def _make_space_for_room(self, client: Client, room: Room | None = None) -> None:
        """End a deserted room of a player who is at their limit, or else refuse."""
        player = self._players.of(client)
        codes = {*player.rooms, *client.rooms} - {client.ended_room}
        if len(codes) < limits.ROOMS_PER_PLAYER or (room and (room.ended or room.code in codes)):
            return
        deserted = next((old for old in self._lobby.rooms_of(player) if old.is_deserted), None)
        if deserted is None:
            raise Refusal(
                Code.RATE_LIMITED,
                f"A player may have {limits.ROOMS_PER_PLAYER} unfinished rooms. Finish one first.",
            )
        deserted.end()
