"""The server without its sockets: frames and time come in; stored, then told, go out."""

import math
from contextlib import suppress

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map, RequestId, between
from vabanque_protocol.wire.messages import Error, Heartbeat, Pong
from vabanque_protocol.wire.requests import MakeMove, Ping, read_id, read_request, room_code

from ..clients.client import Client
from ..faults import report
from ..rate_limit import Limiter
from ..rooms.lobby import Lobby
from ..rooms.services import RoomServices
from .admission import Admission
from .passwords import Guesses
from .room_requests import RoomRequests

_HEARTBEAT = Heartbeat().encode()
_SLOW_DOWN = Refusal(
    Code.RATE_LIMITED,
    f"This request was refused, like too many before it: over {limits.ERRORS.per_second:g} errors "
    "a second. Wait, then send it again to learn why.",
)
_OUR_FAULT = Refusal(Code.INTERNAL_ERROR, "The server failed at this request. Tell its host.")


class Referee:
    def __init__(self, venue: RoomServices) -> None:
        self.venue = venue
        self.lobby = Lobby(venue)
        self._guesses = Guesses(venue.clock)
        self._errors = Limiter(limits.ERRORS, venue.clock)
        self._chatter = Limiter(limits.CHAT_LINES, venue.clock)
        self.door = Admission(venue, self._guesses)

    def connect(self, link: Client) -> None:
        try:
            self.door.arrive(link)
        except Refusal as refusal:
            self._refuse(link, refusal)

    def disconnect(self, link: Client) -> None:
        try:
            self.door.go(link)
        except Exception as error:
            report(error, "a disconnection")

    def serve_next(self, link: Client) -> bool:
        """Serves one frame of those fed to `link.frames`. False if no more can be waiting."""
        message: Map | None = None
        request_id = None
        try:
            if link.closed:
                return False
            message = link.frames.read()
            if message is None:
                if link.frames.waiting and link.due == math.inf:
                    link.due = self.venue.clock.now() + limits.FRAME_TIME
                return False
            if link.greeted:
                link.due = math.inf
                request_id = read_id(message)
                self._serve(link, message, request_id)
            else:
                with suppress(Refusal):  # a bad `id` is among the last faults of a hello
                    request_id = read_id(message)
                self.door.greet(link, message, request_id)
                link.due = math.inf
        except Refusal as refusal:
            self._refuse(link, refusal, message, request_id)
        except Exception as error:
            report(error, "a request")
            self._refuse(link, _OUR_FAULT, message, request_id)
        return link.frames.waiting > 0

    def flush(self) -> None:
        """Stores, and only then tells. Raises `StoreError`, with all output still held."""
        self.venue.store.commit()
        self.venue.outbox.release(self.venue.clock.now())

    def ring_alarms(self) -> None:
        for ring in self.venue.clock.due():
            try:
                ring()
            except Exception as error:
                report(error, "an alarm")

    def sweep(self) -> None:
        """Heartbeats and the links' deadlines. Call it about twice a second."""
        now = self.venue.clock.now()
        quiet = now - limits.HEARTBEAT
        for link in [link for link in self.door.links if link.due < now or link.last_sent <= quiet]:
            if link.due < now:
                self._refuse(link, _too_slow(link))
            else:
                self.venue.outbox.send(link, _HEARTBEAT)
        for limiter in (self._errors, self._chatter, self._guesses.limiter):
            limiter.forget_full()

    def beat(self) -> None:
        """While output is held: a heartbeat tells nothing, and keeps clients from giving up."""
        for link in list(self.door.links):
            if link.greeted and not link.closed:
                link.deliver(_HEARTBEAT)

    def _serve(self, link: Client, message: Map, request_id: RequestId | None) -> None:
        request = read_request(message)
        if type(request) is MakeMove:
            self.lobby.find(request.room).move(link, request.step, request.move, request_id)
        elif type(request) is Ping:
            self.venue.outbox.send(link, Pong().encode(request_id))
        elif link.player:
            shared = (self.venue, self.lobby, self._guesses, self._chatter)
            RoomRequests(*shared, link, link.player, request_id).serve(request)
        else:
            raise Refusal(Code.NOT_ALLOWED, "A house bot's token is for moves at its seat alone.")

    def _refuse(
        self,
        link: Client,
        refusal: Refusal,
        message: Map | None = None,
        request_id: RequestId | None = None,
    ) -> None:
        if not refusal.closes and not self._errors.spend(link):
            refusal = _SLOW_DOWN
        error = Error(refusal.code, refusal.message, *self._room_and_step(message or {}))
        self.venue.outbox.send(link, error.encode(request_id))
        if refusal.closes:
            self.disconnect(link)

    def _room_and_step(self, message: Map) -> tuple[str | None, int | None]:
        room, step = message.get("room"), None
        if type(room) is not str or len(room) > limits.ID_CHARACTERS or not room.isprintable():
            room = None
        elif room_code(room) in self.lobby.rooms:
            room = room_code(room)
        if message.get("step") is not None:
            with suppress(Refusal):
                step = between("step", message["step"], 0, limits.INTEGER)
        return room, step


def _too_slow(link: Client) -> Refusal:
    if link.frames.waiting:
        cause = (
            f"A frame was not finished within {limits.FRAME_TIME} seconds. "
            "Its 4-byte big-endian length must count the bytes after it, and no more."
        )
        return Refusal(Code.BAD_FRAME, cause, closes=True)
    cause = f"Send `hello` within {limits.HELLO_TIME} seconds of connecting."
    return Refusal(Code.HELLO_FIRST, cause, closes=True)
