"""This module keeps a player connected, by reconnecting, for the terminal, bots and arena."""

import itertools
import math
import random
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

import trio

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import is_fingerprint
from vabanque_protocol.wire.messages import (
    Error,
    GameOver,
    Joined,
    Message,
    TournamentInfo,
    Welcome,
    read_message,
)
from vabanque_protocol.wire.requests import (
    Hello,
    Leave,
    MakeMove,
    Request,
    Terms,
    Watch,
    WatchTournament,
)
from vabanque_protocol.wire.value import value_class

from . import loopback
from .connection import Connection, Trace
from .errors import SessionError, Untrusted, why_not_connected
from .streams import PlainStream, Stream

_CONNECT_TIME = 8
_FIRST_WAIT, _LONGEST_WAIT = 0.1, 3.0
_WORTH_RETRYING = (None, Code.SERVER_FULL, Code.RATE_LIMITED)
_FINAL = (Code.REPLACED, Code.BANNED, Code.REMOVED)

NOT_ENCRYPTED = "This connection is not encrypted: the server is of an older release."
_BAD_LINK = (
    "That link code is wrong, used or too old. For a new one, type link on your other device, "
    "or ask the host."
)


class Guard(Protocol):
    """A guard opens streams and keeps tokens. It spares a plain session the import of `Trust`."""

    async def open(self) -> Stream: ...
    def saved_token(self) -> str: ...
    def pin_if_known(self, welcome: Welcome) -> bool: ...
    def keep_token(self, welcome: Welcome) -> None: ...
    def take_name(self, welcome: Welcome) -> None: ...


@value_class
class Offline:
    """The connection was lost. Requests without a reply may or may not have been served."""

    reason: str


@value_class
class TokenDropped:
    """The server refused the saved token, so the session continues as a new player."""

    message = "The server no longer knows your saved seat, so you start anew."


@value_class
class Refused:
    """This holds the server's error, with the request that it answers."""

    request: Request | None  # none for a move
    error: Error


@value_class
class Answered:
    """This holds a reply, with the callback that was passed to `Session.send` for it."""

    reply: Message
    use: Callable[[Any], None]


News = Message | Offline | TokenDropped | Refused | Answered


def is_worth_retrying(error: SessionError) -> bool:
    return not isinstance(error, Untrusted) and error.code in _WORTH_RETRYING


class Session:
    """A player's session with a server matches replies to requests and reconnects.

    Call `connect`, keep one task in `receive`, which does the reconnecting, and then `close`. A
    move is never resent: if it was lost, the server sends the `turn` again. Without `trust`, the
    session is unencrypted and saves no token. With a `link` code, it signs in as that member,
    whatever token was saved.
    """

    def __init__(
        self,
        address: Address,
        name: str,
        *,
        trust: Guard | None = None,
        token: str = "",
        password: str = "",
        updates: bool = True,
        social: bool = False,
        program: bool = False,
        tournaments: bool = False,
        terms: Terms | None = None,
        link: str = "",
        start_anew: bool = True,
        trace: Trace | None = None,
    ) -> None:
        self.address = address
        self.name = name
        self.token = token
        self.fingerprint: str | None = None  # proven by TLS, or claimed on loopback
        self.unencrypted = False  # plain, and not merely because the server is on this machine
        self._trust = trust
        self._token_is_for: set[str | None] = set()  # keys already looked up; None is plain
        self._welcomed = False
        self._password = password
        self._updates = updates
        self._social = social
        self._program = program
        self._takes_invitations = tournaments
        self._terms = terms
        self._link = link
        self._uses_saved_token = not link
        self._start_anew = start_anew
        self._trace = trace
        self._connection: Connection | None = None
        self._news: deque[News] = deque()
        self._ids = itertools.count(1)
        self._pending: dict[object, Request] = {}
        self._callbacks: dict[object, Callable[[Any], None]] = {}
        self._rooms: dict[str, str] = {}  # unfinished, with their passwords
        self._tournaments: dict[str, str] = {}  # likewise
        self._wait = _FIRST_WAIT

    @property
    def online(self) -> bool:
        return self._connection is not None

    @property
    def busy(self) -> bool:
        """Whether a reply is outstanding, or an event is waiting for `receive`."""
        return bool(self._pending or self._news)

    async def connect(self) -> None:
        """Try once to connect, or raise `SessionError`. `receive` then returns the `Welcome`."""
        welcome = await (self._link_device() if self._link else self._sign_in())
        if self._trust and not self.token and self._trust.pin_if_known(welcome):
            self.close()
            if not self._welcomed:
                self._news.clear()  # a token that it refused was another server's
            welcome = await self._sign_in()
        self.token, self._welcomed = welcome.token, True
        if self._trust:
            self._trust.keep_token(welcome)
        self._news.append(welcome)
        for code in self._rooms.keys() - welcome.rooms:
            # It was only watched, or it has ended; `watch` serves both and takes no new seat.
            self.send(Watch(code, self._rooms[code]))
        for code, password in self._tournaments.items():  # likewise
            self.send(WatchTournament(code, password))

    def send(self, request: Request, use: Callable[[Any], None] | None = None) -> bool:
        """Send a request, or return False if offline. With `use`, its reply is an `Answered`."""
        if self._connection is None:
            return False
        number = None if isinstance(request, MakeMove) else next(self._ids)
        if number:
            self._pending[number] = request
            if use:
                self._callbacks[number] = use
        if isinstance(request, Leave):
            self._rooms.pop(request.room, None)
        elif isinstance(request, WatchTournament) and not request.on:
            self._tournaments.pop(request.tournament, None)
        self._connection.send(request.encode(number))
        return True

    async def receive(self) -> News:
        """Return the next event, reconnecting as needed. Raise `SessionError` if that is futile."""
        while not self._news:
            if self._connection:
                await self._read(self._connection)
            else:
                await self._reconnect()
        return self._news.popleft()

    async def receive_by(self, deadline: float) -> News | None:
        """Do as `receive`, but return None at the deadline if the session is then online."""
        if deadline < math.inf:
            with trio.move_on_at(deadline) as wait:
                while self._connection and not self._news:
                    await self._read(self._connection)
            if wait.cancelled_caught:
                return None
        return await self.receive()

    async def ask(self, request: Request) -> Message:
        """Send a request and return its reply, or raise `SessionError`.

        No task may be in `receive` meanwhile. Other events stay queued for it.
        """
        self.send(request)
        while self._connection and self._pending:
            await self._read(self._connection)
        match self._news.pop() if self._connection else None:
            case Message() as reply:
                return reply
            case Refused(error=error):
                raise SessionError(error.message, error.code)
        raise SessionError(f"The connection to {self.address} was lost.")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self._pending.clear()
        self._callbacks.clear()

    async def _link_device(self) -> Welcome:
        welcome = await self._greet()
        if not welcome.member:
            self.close()
            raise SessionError("This server is of an older release, which has no link codes.")
        self._link, self.name, self.token = "", welcome.name, welcome.token
        if self._trust:
            self._trust.take_name(welcome)
            if self._trust.pin_if_known(welcome):  # only a proven key's token is replaced
                self.close()
                welcome = await self._greet()
        return welcome

    async def _sign_in(self) -> Welcome:
        try:
            return await self._greet()
        except SessionError as error:
            if error.code != Code.BAD_TOKEN or not self._start_anew:
                raise
        self.token, self._rooms, self._tournaments = "", {}, {}
        self._news.append(TokenDropped())
        return await self._greet()

    async def _open(self) -> Stream:
        """Open a stream, and load the saved token only once the server's key is known."""
        if not self._trust:
            return await PlainStream.open(self.address)
        stream = await self._trust.open()
        if self._uses_saved_token and stream.fingerprint not in self._token_is_for:
            self._token_is_for.add(stream.fingerprint)
            self.token = self._trust.saved_token() or self.token
        return stream

    async def _greet(self) -> Welcome:
        connection = reply = None
        try:
            with trio.fail_after(_CONNECT_TIME):
                connection = Connection(await self._open(), self._trace)
                hello = Hello(
                    self.name,
                    token=self.token,
                    password=self._password,
                    updates=self._updates,
                    link=self._link,
                    social=self._social,
                    program=self._program,
                    tournaments=self._takes_invitations,
                    stand=self._terms,
                )
                connection.send(hello.encode())
                while not isinstance(reply, Welcome | Error):
                    reply = read_message(await connection.receive())
        except (OSError, UnicodeError, Refusal, trio.TooSlowError) as error:
            raise SessionError(why_not_connected(self.address, error)) from None
        finally:
            if connection and not isinstance(reply, Welcome):
                connection.close()
        if isinstance(reply, Error) and self._link and reply.code == Code.BAD_TOKEN:
            raise SessionError(_BAD_LINK, reply.code)
        if isinstance(reply, Error):
            raise SessionError(f"{self.address} refused: {reply.message}", reply.code)
        assert connection
        self._connection, self.fingerprint = connection, connection.stream.fingerprint
        claim = reply.fingerprint or ""
        if not self.fingerprint and is_fingerprint(claim) and loopback.is_loopback(self.address):
            self.fingerprint = claim
        self.unencrypted = self.fingerprint is None
        return reply

    async def _reconnect(self) -> None:
        # With jitter, so that a crowd does not come back to a restarted server as one.
        await trio.sleep(self._wait * random.uniform(0.5, 1))
        self._wait = min(2 * self._wait, _LONGEST_WAIT)
        try:
            await self.connect()
        except SessionError as error:
            if not is_worth_retrying(error):
                raise

    async def _read(self, connection: Connection) -> None:
        try:
            self._handle(await connection.receive())
            self._wait = _FIRST_WAIT
        except (OSError, Refusal) as error:
            self.close()
            self._news.append(Offline(getattr(error, "strerror", None) or str(error)))

    def _handle(self, frame: Map) -> None:
        message = read_message(frame)
        number = frame.get("id")
        request = self._pending.pop(number, None) if type(number) is int else None
        use = self._callbacks.pop(number, None) if request else None
        match message:
            case Error() if message.code in _FINAL:
                self.close()
                raise SessionError(message.message, message.code)
            case Error():
                if message.code in (Code.NO_SUCH_ROOM, Code.KICKED):
                    self._rooms.pop(message.room or "", None)
                elif message.code == Code.NO_SUCH_TOURNAMENT:
                    self._tournaments.pop(getattr(request, "tournament", ""), None)
                self._news.append(Refused(request, message))
                return
            case Joined(room=code):
                self._rooms[code] = getattr(request, "password", "") or self._rooms.get(code, "")
            case GameOver(room=code):
                self._rooms.pop(code, None)
            case TournamentInfo(tournament=code, state="ended"):
                self._tournaments.pop(code, None)
            case TournamentInfo(tournament=code):
                known = self._tournaments.get(code, "")
                self._tournaments[code] = getattr(request, "password", "") or known
        if message:
            self._news.append(Answered(message, use) if use else message)
