"""A player's requests about rooms: who may do what."""

import attrs

from vabanque_protocol import DEFAULT_STRATEGY, limits
from vabanque_protocol.errors import Code, Refusal, bad_request
from vabanque_protocol.games import Setup
from vabanque_protocol.games.record import Record
from vabanque_protocol.validation import RequestId, unstructure
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.messages import Chat, Message, Notice, Ok, RecordReply

from ..clients.client import Client
from ..clients.players import Player
from ..rate_limit import Limiter
from ..rooms.config import RoomConfig
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..rooms.services import RoomServices
from . import passwords
from .passwords import Guesses


@attrs.frozen
class RoomRequests:
    """Serves one request of one player."""

    venue: RoomServices
    lobby: Lobby
    guesses: Guesses
    chatter: Limiter
    link: Client
    player: Player
    request_id: RequestId | None

    def serve(self, request: requests.Request) -> None:
        getattr(self, request.type)(request)

    def hello(self, _: requests.Hello) -> None:
        raise bad_request('`type` is "hello", but that is sent once on a connection.')

    def create(self, request: requests.Create) -> None:
        setup = Setup.of(request.game, request.players, request.options)
        self._check_room_count()
        lock = passwords.lock_with(request.password) if request.password else None
        room = self.lobby.open(RoomConfig(setup, request.turn_ms, lock, self.player.id))
        room.admit(self.link, room.seats[0] if request.sit else None, self.request_id)

    def join(self, request: requests.Join) -> None:
        room = self._unlock(request.room, request.password)
        seat = room.seats.of(self.player)
        if not seat and not room.ended:
            seat = room.seats.pick(request.seat)
            self._check_room_count(room)
        room.admit(self.link, seat, self.request_id)

    def play(self, request: requests.Play) -> None:
        setup = Setup.of(request.game, request.players, request.options)
        self._check_room_count()
        room = self.lobby.match(setup, self.player)
        room.admit(self.link, room.seats.pick(None), self.request_id)

    def watch(self, request: requests.Watch) -> None:
        room = self._unlock(request.room, request.password)
        self._check_room_count(room)
        room.admit(self.link, room.seats.of(self.player), self.request_id)

    def add_bot(self, request: requests.AddBot) -> None:
        room = self.lobby.find(request.room)
        if not self._belongs(room):
            raise Refusal(Code.NOT_SEATED, "Only a room's creator and its players may add bots.")
        if room.ended:
            raise Refusal(Code.ROOM_FULL, "This room has ended. Create another.")
        seat = room.seats.pick(request.seat, for_bot=True)
        self._check_bot_count()
        self._reply(Ok())
        room.add_bot(seat, request.strategy or DEFAULT_STRATEGY)
        room.settle()

    def leave(self, request: requests.Leave) -> None:
        room = self.lobby.find(request.room)
        self._reply(Ok())
        room.leave(self.link)

    def list_rooms(self, request: requests.ListRooms) -> None:
        self._reply(self.lobby.history() if request.ended else self.lobby.listing(self.player))

    def say(self, request: requests.Say) -> None:
        room = self.lobby.find(request.room)
        listener = room.audience.listeners.get(self.link)
        if listener is None:
            raise Refusal(Code.NOT_SEATED, "You are not in this room. `join` or `watch` it first.")
        if not self.chatter.spend(self.player.id):
            rate = limits.CHAT_LINES.per_second
            raise Refusal(Code.RATE_LIMITED, f"Too much chat. Keep to {rate:g} lines a second.")
        self._reply(Ok())
        room.audience.tell(Chat(room.code, self.player.name, request.text, listener.seat))

    def get_record(self, request: requests.GetRecord) -> None:
        room = self._unlock(request.room, request.password)
        if not room.ended or room.match is None:
            cause = "This room never started" if room.ended else "This game has not ended"
            raise Refusal(Code.NOT_FINISHED, f"{cause}. A record exists from a game's end on.")
        record = Record.of(room.terms.setup, room.match, room.seats.names())
        self._reply(RecordReply(room.code, unstructure(record)))

    def free_seat(self, request: requests.FreeSeat) -> None:
        room = self.lobby.find(request.room)
        seat = room.seats.numbered(request.seat)
        patience, minutes = room.patience, limits.FREE_SEAT_AFTER // 60
        stalls = patience.kept_waiting(seat) >= limits.FREE_SEAT_AFTER
        creator = self.venue.players.find(room.terms.creator or "")
        if creator is not self.player:
            # The others take over only where the creator cannot help, or is the one in the way.
            helpless = (
                not creator or creator is seat.player or creator.link not in room.audience.listeners
            )
            overdue = stalls or patience.away_for(seat) >= limits.FREE_SEAT_AFTER
            if not (room.match and room.seats.of(self.player) and helpless and overdue):
                raise Refusal(Code.NOT_ALLOWED, "Only the room's creator may free this seat.")
        if room.ended or seat.is_open:
            cause = "This room has ended" if room.ended else "That seat is free already"
            raise Refusal(Code.NOT_ALLOWED, f"{cause}.")
        if room.match and not (seat.player and (stalls or not seat.player.link)):
            raise Refusal(
                Code.NOT_ALLOWED,
                "After the start, a seat can be freed only if its player is disconnected "
                f"or has kept the table waiting for {minutes} minutes.",
            )
        self._reply(Ok())
        room.free(seat, self.player)

    def rematch(self, request: requests.Rematch) -> None:
        last = self.lobby.find(request.room)
        old_seat = last.seats.of(self.player)
        if old_seat is None:
            raise Refusal(Code.NOT_SEATED, "Only a game's players may ask for a rematch.")
        if not last.ended:
            raise Refusal(Code.NOT_FINISHED, "This game has not ended. Ask when it has.")
        room = self.lobby.rematches.get(last.code)
        self._check_room_count(room)
        if room is None:
            self._check_bot_count()
            room = self.lobby.open(
                attrs.evolve(last.terms, creator=self.player.id, rematch_of=last.code)
            )
            for old, new in zip(last.seats, room.seats, strict=True):
                if old.bot and not old.player:
                    room.add_bot(new, old.bot)
        seat = room.seats.of(self.player) or room.seats.pick(
            old_seat.number if room.seats[old_seat.number].is_open else None
        )
        is_news = seat.player is None
        room.admit(self.link, seat, self.request_id)
        if is_news:
            news = f"{self.player.name} wants a rematch, in room {room.code}."
            last.audience.tell(Notice(last.code, "rematch", old_seat.number, news))

    def _reply(self, message: Message) -> None:
        self.venue.outbox.send(self.link, message.encode(self.request_id))

    def _belongs(self, room: Room) -> bool:
        return room.terms.creator == self.player.id or room.seats.of(self.player) is not None

    def _unlock(self, code: str, password: str) -> Room:
        room = self.lobby.find(code)
        lock = room.terms.lock
        if lock is None or self._belongs(room) or self.link in room.audience.listeners:
            return room
        if password and self.guesses.is_right(self.link, lambda: passwords.opens(lock, password)):
            return room
        cause = "That is not this room's password" if password else "This room has a password"
        raise Refusal(Code.BAD_PASSWORD, f"{cause}. Ask its players for it.")

    def _check_room_count(self, room: Room | None = None) -> None:
        watched = (code for code, other in self.link.rooms.items() if not other.ended)
        codes = {*self.player.rooms, *watched}
        if len(codes) < limits.ROOMS_PER_PLAYER or (room and (room.ended or room.code in codes)):
            return
        deserted = next((old for old in self.player.rooms.values() if old.is_deserted), None)
        if deserted is None:
            raise Refusal(
                Code.RATE_LIMITED,
                f"A player may have {limits.ROOMS_PER_PLAYER} unfinished rooms. Finish one first.",
            )
        deserted.end()

    def _check_bot_count(self) -> None:
        if len(self.venue.house.keys) >= limits.HOUSE_BOTS:
            raise Refusal(
                Code.RATE_LIMITED, f"All {limits.HOUSE_BOTS} house bots are busy. Try again later."
            )
