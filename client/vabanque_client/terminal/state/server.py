"""One server as this player knows it: its lobby, and the rooms that the player is in."""

from collections.abc import Callable
from typing import Protocol

import trio

from vabanque_protocol.errors import Code
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.messages import (
    Chat,
    Error,
    GameOver,
    Joined,
    LobbyChange,
    Notice,
    RecordReply,
    RoomInfo,
    RoomList,
    Update,
    Welcome,
    YourTurn,
)
from vabanque_protocol.wire.requests import (
    AddBot,
    Create,
    GetRecord,
    Join,
    Leave,
    Rematch,
    Request,
    Watch,
    WatchLobby,
)

from ...net.session import NOT_ENCRYPTED, News, Offline, Refused, Session, TokenDropped
from ..boards import BOARDS
from ..errors import UserError
from .lobby import LobbyState
from .room import RoomState


class Display(Protocol):
    """The part of the shell that `ServerState` uses."""

    paced: bool

    @property
    def shown_room(self) -> str | None: ...
    def say(self, text: str, problem: bool = False) -> None: ...
    def echo(self, text: str) -> None: ...
    def clear(self) -> None: ...
    def changed(self) -> None: ...


class Listener(Protocol):
    """What `ServerState` reports, for the navigation to act on."""

    def entered(self, room: RoomState, asked: bool) -> None: ...
    def lost(self, room: RoomState) -> None: ...
    def welcomed(self, rooms: list[str]) -> None: ...
    def listed(self) -> None: ...
    def locked_out(self, request: Request, message: str) -> None: ...


class ServerState:
    """Owns the session, the `LobbyState`, and a `RoomState` for each room entered."""

    def __init__(
        self, session: Session, display: Display, listener: Listener, public_address: Address | None
    ) -> None:
        self.session = session
        self.public_address = public_address  # what others type; none for solo play
        self.name = session.name
        self.lobby = LobbyState(session)
        self.rooms: dict[str, RoomState] = {}
        self._display = display
        self._listener = listener
        self._use_record: Callable[[RecordReply], None] | None = None  # of the last `fetch_record`
        self._fill_with: str | None = None
        self._invited_to: str | None = None
        self._was_offline = self._rematching = False
        self._asked_for: str | None = None  # a room's code, or "" for one that is yet to open

    @property
    def busy(self) -> bool:
        return self.session.busy or self._asked_for is not None

    @property
    def solo(self) -> bool:
        return self.public_address is None

    def send(self, request: Request) -> None:
        if not self.session.send(request):
            raise UserError(
                "The connection is lost, so nothing was sent. Try again when it is back."
            )
        if isinstance(request, Create | Join | Watch | Rematch):
            self._rematching = isinstance(request, Rematch)
            self.expect(request.room if isinstance(request, Join | Watch) else "")

    def expect(self, code: str) -> None:
        self._asked_for = code

    def follow_invitation(self, code: str) -> None:
        """Takes a seat, or watches if there is none."""
        self._invited_to = code
        self.send(Join(code))

    def create(self, request: Create, bots: str | None) -> None:
        if self._asked_for == "":
            return  # Enter was pressed twice
        self.send(request)
        self._fill_with = bots

    def add_bots(self, room: RoomState, strategy: str, count: int) -> None:
        for _ in range(count):
            self.send(AddBot(room.code, strategy))

    def leave(self, room: RoomState) -> None:
        self.send(Leave(room.code))
        self.rooms.pop(room.code, None)

    def fetch_record(self, code: str, use: Callable[[RecordReply], None]) -> None:
        self._use_record = use
        self.send(GetRecord(code))

    def listed_rooms(self) -> list[RoomInfo]:
        own = [room for room in self.rooms.values() if room.roster.me is not None and not room.over]
        return self.lobby.rooms([room.info() for room in reversed(own)])

    async def run(self) -> None:
        """Raises `SessionError` when the session is over."""
        while True:
            self._take(await self.session.receive())
            self._display.changed()

    def _take(self, news: News) -> None:
        room = self.rooms.get(getattr(news, "room", ""))
        say = self._display.say
        match news:
            case Welcome():
                self.name = isolate(news.name)
                self.lobby.connected()
                if self.session.unencrypted and not self._was_offline:
                    say(NOT_ENCRYPTED)
                self._listener.welcomed(news.rooms)
                if self._was_offline:
                    self._display.clear()
                    say("Connected again.")
                elif news.renamed:
                    say(f"Someone here has your name, so you are {self.name}.")
                self._was_offline = False
            case Offline():
                self._was_offline = True
                self._fill_with = self._asked_for = None
                say("Connection lost. Reconnecting; your seat is kept.", problem=True)
            case TokenDropped():
                self._was_offline = False
                for code in list(self.rooms):
                    self._listener.lost(self.rooms.pop(code))
                say(news.message, problem=True)
            case Refused(request=WatchLobby()):
                self.lobby.watch_refused()  # as by an older server; polling will do
            case Refused(request=Join() as join, error=Error(code=Code.ROOM_FULL)) if (
                join.room == self._invited_to
            ):
                self.send(Watch(join.room, join.password))
                say("Every seat is taken, so you are watching.")
            case Refused(request=request, error=error):
                self._fill_with = self._asked_for = None
                if request and error.code == Code.BAD_PASSWORD:
                    self._listener.locked_out(request, error.message)
                elif error.code == Code.NO_SUCH_ROOM and error.room in self.rooms:
                    self._listener.lost(self.rooms.pop(error.room))
                    say(f"The server no longer has room {error.room}.", problem=True)
                else:
                    say(error.message.replace("`", ""), problem=True)
                if request is None and error.room in self.rooms:
                    self.session.send(Watch(error.room))  # a refused move: get the turn again
            case RoomList():
                self.lobby.listing = news
                self._listener.listed()
            case LobbyChange():
                self.lobby.apply(news)
                self._listener.listed()
            case RecordReply() if self._use_record:
                self._use_record(news)
            case Joined():
                self._enter(news)
            case RoomInfo() if room:
                self._reseat(room, news)
            case Chat() if room:
                room.note(f"{isolate(news.name)} says: {isolate(news.text)}", "chat")
            case Notice() if room:
                room.note(news.message, "strong")
            case Update() | YourTurn() | GameOver() if room:
                room.follow(news, trio.current_time())
                if room.turn and self._display.shown_room != room.code:
                    say(f"It is your turn in room {room.code}.")

    def _enter(self, joined: Joined) -> None:
        asked = self._asked_for in ("", joined.room)
        if joined.room == self._invited_to:
            self._invited_to = None
        bots = self._fill_with if asked else None
        if asked:
            self._fill_with = self._asked_for = None
        if joined.game not in BOARDS:
            self._display.say("That game needs a newer release of this client.", problem=True)
            return
        room = self.rooms[joined.room] = RoomState(joined, self._display.paced, self._display.echo)
        self._listener.entered(room, asked)
        if asked and self._rematching and room.open_seats:
            room.note("The open seats are for the others, who are asked to the rematch.", "strong")
        if bots:
            self.add_bots(room, bots, room.open_seats)

    def _reseat(self, room: RoomState, info: RoomInfo) -> None:
        for old, new in zip(room.seats, info.seats, strict=True):
            name = isolate(new.name or old.name or "")
            if old.open and not new.open and not room.latest:
                room.note(f"{name}{', a bot,' if new.bot else ''} sits down.")
            elif new.open and not old.open and not room.latest:
                room.note(f"{name} gets up.")
            elif old.name == new.name and old.connected != new.connected:
                room.note(f"{name} is {'connected again' if new.connected else 'disconnected'}.")
        room.set_seats(info.seats)
