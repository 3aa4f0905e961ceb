"""This module dispatches each incoming frame to its handler."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from attrs import frozen

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal, bad_request
from vabanque_protocol.validation import Map, RequestId, between
from vabanque_protocol.wire.messages import Error, Heartbeat
from vabanque_protocol.wire.requests import Hello, Request, read_id, read_request, room_code

from ..clients.background import Postponed
from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.scheduler import Scheduler
from ..clock import Clock
from ..log import report_bug
from ..rate_limit import Limiter
from ..rooms.lobby import Lobby
from ..storage.errors import StoreError
from ..storage.store import Store
from .admission import Admission
from .routes import Role, Route, role_of
from .screening import Screening

_HEARTBEAT = Heartbeat().encode()
_SLOW_DOWN = Refusal(
    Code.RATE_LIMITED,
    f"This request was refused, like too many before it: over {limits.ERRORS.per_second:g} errors "
    "a second. Wait, then send it again to learn why.",
)
_UNREADABLE = Refusal(Code.INTERNAL_ERROR, "The server could not use its database. Try again.")
_OUR_FAULT = Refusal(Code.INTERNAL_ERROR, "The server failed at this request. Tell its host.")


@frozen
class Referee:
    """The referee is the server without its sockets.

    It parses each frame, routes it to a handler, and turns a `Refusal` into an `error`. `flush`
    then commits what the handlers changed, and releases their output.
    """

    _routes: dict[type[Request], Route]
    _screening: Screening
    _admission: Admission
    _lobby: Lobby
    _store: Store
    _clock: Clock
    _outbox: Outbox
    _scheduler: Scheduler
    _errors: Limiter
    _clean_ups: Sequence[Callable[[], None]]

    def connect(self, client: Client) -> None:
        self._admission.accept(client)

    def free_descriptor(self) -> bool:
        return self._admission.free_descriptor()

    def disconnect(self, client: Client) -> None:
        try:
            self._admission.release(client)
        except Exception as error:
            report_bug(error, "a disconnection")

    def serve_next(self, client: Client) -> bool:
        """Serve one frame from `client.messages`. Return false if no more can be waiting."""
        if client.closed or client.is_postponed:
            return False
        try:
            message = client.messages.read()
        except Refusal as refusal:
            self._refuse(client, refusal)
            return False
        if message is None:
            if client.messages.waiting and client.deadline == math.inf:
                client.deadline = self._clock.now() + limits.FRAME_TIME
            elif client.greeted and not client.messages.waiting:  # it was a WebSocket's ping
                client.deadline = math.inf
            return False
        self._serve(client, message)
        return client.messages.waiting > 0 and not client.is_postponed

    def flush(self) -> None:
        """Commit, and only then send. Raises `StoreError`, with all output still held."""
        self._store.commit()
        self._outbox.release()

    def queue_alarms(self) -> None:
        for address, callback in self._clock.due():
            self._scheduler.defer(address, callback)

    def sweep(self) -> None:
        """Send heartbeats, enforce deadlines and clean up. Call it about twice a second."""
        now = self._clock.now()
        quiet = now - limits.HEARTBEAT
        for client in [
            client
            for client in self._admission.clients
            if client.deadline < now or client.last_sent <= quiet
        ]:
            if client.deadline < now:
                self._refuse(client, _too_slow(client))
            else:
                self._outbox.send(client, _HEARTBEAT)
        for clean_up in self._clean_ups:
            clean_up()
        self._scheduler.forget_idle({client.address for client in self._admission.clients})

    def send_heartbeats(self) -> None:
        """Send heartbeats past the outbox, so that clients wait while the store fails."""
        for client in list(self._admission.clients):
            if client.greeted and not client.closed:
                client.deliver(client.transcode(_HEARTBEAT) if client.transcode else _HEARTBEAT)

    def _serve(self, client: Client, message: Map) -> None:
        request_id = None
        try:
            role = role_of(client)
            if role == "newcomer":
                with suppress(Refusal):  # a bad `id` is among the last faults of a hello
                    request_id = read_id(message)
                self._screening.check(client, message)
            else:
                client.deadline = math.inf
            request_id = read_id(message)
            request = read_request(message)
            handler, roles = self._routes[type(request)]
            if role not in roles:
                raise _wrong_role(role, request)
            handler(client, request, request_id)
            client.deadline = math.inf
        except Postponed as postponed:
            client.is_postponed = True
            again = partial(self._serve_again, client, message)
            postponed.start(partial(self._scheduler.defer, client.address, again))
        except Refusal as refusal:
            self._refuse(client, refusal, message, request_id)
        except StoreError:
            self._refuse(client, _UNREADABLE, message, request_id)
        except Exception as error:
            report_bug(error, "a request")
            self._refuse(client, _OUR_FAULT, message, request_id)

    def _serve_again(self, client: Client, message: Map) -> None:
        client.is_postponed = False
        if not client.closed:
            self._serve(client, message)
        if not client.is_postponed:
            client.hashed = client.prepared = None
            client.unreadable = ()
            client.resume_requests()

    def _refuse(
        self,
        client: Client,
        refusal: Refusal,
        message: Map | None = None,
        request_id: RequestId | None = None,
    ) -> None:
        if not refusal.closes and not self._errors.spend(client):
            refusal = _SLOW_DOWN
        error = Error(refusal.code, refusal.message, *self._room_and_step(message or {}))
        self._outbox.send(client, error.encode(request_id))
        if refusal.closes:
            self.disconnect(client)

    def _room_and_step(self, message: Map) -> tuple[str | None, int | None]:
        room, step = message.get("room"), None
        if type(room) is not str or len(room) > limits.ID_CHARACTERS or not room.isprintable():
            room = None
        elif room_code(room) in self._lobby.rooms:
            room = room_code(room)
        if message.get("step") is not None:
            with suppress(Refusal):
                step = between("step", message["step"], 0, limits.INTEGER)
        return room, step


def _wrong_role(role: Role, request: Request) -> Refusal:
    if role == "house bot":
        return Refusal(Code.NOT_ALLOWED, "A house bot's token is for moves at its seat alone.")
    if isinstance(request, Hello):
        return bad_request('`type` is "hello", but that is sent once on a connection.')
    if role == "screen":
        return Refusal(Code.NOT_ALLOWED, "A screen only watches. Say `hello` without `screen`.")
    if role == "host":
        return Refusal(Code.NOT_ALLOWED, "The host's key is for `admin` alone.")
    return Refusal(Code.NOT_ALLOWED, "Only the host may do that, with vabanque-admin.")


def _too_slow(client: Client) -> Refusal:
    if client.messages.waiting:
        cause = f"A frame was not finished within {limits.FRAME_TIME} seconds."
        if not client.is_websocket:
            cause += " Its 4-byte big-endian length must count the bytes after it, and no more."
        return Refusal(Code.BAD_FRAME, cause, closes=True)
    cause = f"Send `hello` within {limits.HELLO_TIME} seconds of connecting."
    return Refusal(Code.HELLO_FIRST, cause, closes=True)
