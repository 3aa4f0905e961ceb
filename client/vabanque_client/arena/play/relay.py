"""Each entrant connects to a port of its own, where a relay forwards to the real server.

The port identifies the entrant. So the relay can assign its player and seat, time its moves and
see its errors, whatever name it gives or seat it asks for.

A standing bot waits to be seated, so the relay joins the room for it. It is told that it stands,
but the server never makes it a member, which would hold its name in the games to come.
"""

import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio
from attrs import Factory, define, frozen

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map, mapping, structure
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_protocol.wire.messages import Error
from vabanque_protocol.wire.requests import Join, Terms, room_code

from ...net.connection import Trace, print_frame
from .conduct import Conduct, Fault, FaultKind
from .deliveries import Delivery

_BROKEN = (OSError, trio.BrokenResourceError, trio.ClosedResourceError)
_READ_BYTES = 4096
_MOST_CONNECTIONS = 16
_HELD_TIME = 0.02  # a delayed acknowledgement takes 40 ms or more
_NO_LADDER = {
    "type": "error",
    "code": Code.RATE_LIMITED.value,
    "message": "The arena has no ladder.",
}


@frozen
class SeatAccess:
    """This class holds the address and credentials for one seat of one room."""

    server: Address
    password: str  # the server's
    room: str
    seat: int
    token: str
    join_after: float = 0.0  # seconds for a standing bot to join by itself, before it is seated


def tracer(is_on: bool, label: str, room: str) -> Trace:
    return partial(print_frame, entrant=label, room=room) if is_on else lambda *_: None


@define(eq=False)
class Relay:
    """This proxy between one entrant and the server rewrites requests and records conduct."""

    _access: SeatAccess
    _conduct: Conduct
    _disqualify: Callable[[Fault], None]
    _charge: Callable[[Fault], None]
    _delivery: type[Delivery]
    _trace: Trace
    _on_message: Callable[[Map], None]  # called before the entrant gets the message
    seated: trio.Event = Factory(trio.Event)
    saw_game_over: bool = False
    connections: int = 0
    why_unseated: str = "it never connected"  # the fault's text if the seat is not taken
    _turn: tuple[object, float] | None = None  # the open turn's step, and when it was sent
    own_token: object = None  # the token that the entrant takes for its own
    _standing_name: object = None
    _has_joined: bool = False
    _creates: dict[str, Map] = Factory(dict)  # a standing bot's refused ones, by our id for them
    _sending: trio.Lock = Factory(trio.Lock)

    async def serve(self, entrant: trio.SocketStream) -> None:
        if self.connections >= _MOST_CONNECTIONS:
            return
        self.why_unseated = "it connected, but did not `join` its room"
        self.connections += 1
        with suppress(*_BROKEN):
            server = await trio.open_tcp_stream(*self._access.server)
            async with server, trio.open_nursery() as nursery:
                nursery.start_soon(self._upstream, entrant, server, nursery.cancel_scope)
                with suppress(*_BROKEN):
                    await self._downstream(server, entrant, nursery)
                nursery.cancel_scope.cancel()
        self.connections -= 1

    async def _upstream(
        self, entrant: trio.SocketStream, server: trio.SocketStream, scope: trio.CancelScope
    ) -> None:
        reader, length_came = FrameReader(), math.inf
        with suppress(*_BROKEN):
            try:
                while data := await entrant.receive_some(_READ_BYTES):
                    self._conduct.held_frames += time.perf_counter() - length_came > _HELD_TIME
                    length_came = time.perf_counter() if len(data) == 4 else math.inf
                    reader.feed(data)
                    while (request := reader.read()) is not None:
                        self._trace("sent", request)
                        if amended := self._amend(request):
                            async with self._sending:
                                await server.send_all(amended)
            except Refusal as refusal:
                self._charge(
                    Fault(FaultKind.BAD_REQUEST, f"it sent a bad frame: {refusal.message}")
                )
                with suppress(trio.BusyResourceError):
                    await entrant.send_all(Error(refusal.code, refusal.message).encode())
        scope.cancel()

    async def _downstream(
        self, server: trio.SocketStream, entrant: trio.SocketStream, nursery: trio.Nursery
    ) -> None:
        reader, delivery = FrameReader.for_client(), self._delivery(entrant, self._trace)
        self._delivery = delivery.afterwards or self._delivery
        async for data in server:
            reader.feed(data)
            while (message := reader.read()) is not None:
                self._on_message(message)
                self._note(message)
                await delivery.send(self._as_told(message))
                if message["type"] == "welcome" and self._conduct.terms and self._access.room:
                    nursery.start_soon(self._seat_standing_bot, server)

    async def _seat_standing_bot(self, server: trio.SocketStream) -> None:
        await trio.sleep(self._access.join_after)
        async with self._sending:
            if not self._has_joined and not self._conduct.took_seat:
                with suppress(*_BROKEN):
                    await server.send_all(Join(self._access.room, self._access.seat).encode())

    def _signed_in(self, hello: Map) -> Map:
        """Note what a `hello` says, and return one that signs in as this seat's player."""
        access, token = self._access, hello.get("token")
        if self._conduct.took_seat and token == self.own_token:
            self._conduct.resumed = True
        if hello.get("stand") is not None:
            with suppress(Refusal):  # the server says what is wrong with them
                self._conduct.terms = structure(Terms, mapping("stand", hello["stand"]))
                self._standing_name = hello.get("name")
        # A standing bot saves its token, and must not lose that of its real server to ours.
        is_kept = self._conduct.terms and token and type(token) is str
        self.own_token = self.own_token or (token if is_kept else access.token)
        return {**hello, "token": access.token, "password": access.password, "link": None}

    def _as_told(self, message: Map) -> Map:
        """Return a message of the server's as the entrant gets it."""
        if message["type"] == "welcome" and self._conduct.terms:
            own = {"name": self._standing_name, "token": self.own_token}
            # With the key, it might come back by TLS, which no relay carries.
            plain = {key: value for key, value in message.items() if key != "fingerprint"}
            return plain | own | {"renamed": False, "member": True, "standing": True}
        if (own_id := self._creates.pop(str(message.get("id")), None)) is not None:
            return _NO_LADDER | own_id
        return message

    def _amend(self, request: Map) -> bytes | None:
        """Return the frame to forward in place of a request, or None to drop the request."""
        access, kind, room = self._access, request.get("type"), request.get("room")
        is_ours = type(room) is str and room_code(room) == access.room
        if kind == "hello":
            request = self._signed_in(request)
            if self._conduct.terms:
                request |= {"stand": None, "program": True}
        elif (
            kind == "create" and self._conduct.terms
        ):  # a ping keeps its reply's place in the order
            our_id = secrets.token_hex(8)
            self._creates[our_id] = {"id": request["id"]} if "id" in request else {}
            request = {"type": "ping", "id": our_id}
        elif kind == "join" and is_ours:
            self._has_joined = True
            asked = request.get("seat")
            self._conduct.asked_seat = access.seat if asked == access.seat else None
            # A seat of the wrong type stays, to be refused as on any server.
            seat = access.seat if asked is None or type(asked) in (int, float) else asked
            request = {**request, "seat": seat}
        elif kind == "leave" and is_ours and not self.saw_game_over:
            self._disqualify(Fault(FaultKind.LEFT, "it left the game"))
            return None
        elif kind in ("create", "play", "add_bot", "free_seat", "hint", "review"):
            self._disqualify(
                Fault(
                    FaultKind.BAD_REQUEST,
                    f"it sent `{kind}`; in the arena, `join` the room that you are given",
                )
            )
            return None
        elif kind == "move" and is_ours and self._turn and request.get("step") == self._turn[0]:
            self._conduct.moves += 1
            self._conduct.seconds += time.perf_counter() - self._turn[1]
            self._turn = None
        elif type(room) is str and not is_ours:
            # The server still has earlier games. No room has a code with this ending.
            request = {**request, "room": f"{room}?"}
        return frame(request)

    def _note(self, message: Map) -> None:
        match message["type"]:
            case "joined" if message["room"] == self._access.room:
                self._conduct.took_seat = True
                self.seated.set()
            case "turn":
                self._turn = message["step"], time.perf_counter()
            case "game_over" if message["room"] == self._access.room:
                self.saw_game_over = True
            case "error" if not self.saw_game_over and not self._is_excused(message["code"]):
                self._charge(
                    Fault(
                        FaultKind.BAD_REQUEST,
                        f"it was refused with {message['code']}: {message['message']}",
                    )
                )

    def _is_excused(self, code: str) -> bool:
        is_late = code == Code.STALE_STEP and self._conduct.timeouts > 0
        return is_late or code == Code.REPLACED
