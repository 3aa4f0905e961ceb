"""This module models one server as this player knows it: its lobby, and the rooms they are in."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import trio
from attrs import frozen

from vabanque_protocol.errors import Code
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import PageAddress
from vabanque_protocol.wire.messages import (
    Announcement,
    Chat,
    GameOver,
    Invited,
    Joined,
    LobbyChange,
    LobbyChat,
    Notice,
    RecordReply,
    RoomInfo,
    RoomList,
    SeatInfo,
    TournamentInfo,
    TournamentInvitation,
    TournamentList,
    Update,
    Watchers,
    Welcome,
    WhoReply,
    YourTurn,
)
from vabanque_protocol.wire.requests import (
    AddBot,
    Create,
    CreateTournament,
    GetRecord,
    GetResult,
    Invite,
    Join,
    JoinTournament,
    Leave,
    ListPrograms,
    ListTournaments,
    Register,
    Rematch,
    Request,
    Watch,
    WatchLobby,
    WatchTournament,
    Who,
)

from ...net.page import page_to_share
from ...net.session import NOT_ENCRYPTED, Answered, News, Offline, Refused, Session, TokenDropped
from ..boards import BOARDS
from ..errors import UserError
from .club import CANNOT_GAIN, HOW_TO_LINK, NO_CLUB, UNRATED_PROBE, ClubState
from .lobby import LobbyState
from .log import CHAT
from .people import Broadcast, IgnoreList, People
from .programs import Programs
from .room import RoomState
from .tournaments.registry import TournamentListener, Tournaments


class Display(Protocol):
    """This interface is the part of the shell that `ServerState` uses."""

    paced: bool

    @property
    def shown_room(self) -> str | None: ...
    def say(self, text: str, problem: bool = False) -> None: ...
    def echo(self, text: str) -> None: ...
    def clear(self) -> None: ...
    def changed(self) -> None: ...


class Listener(Protocol):
    """`ServerState` uses these callbacks to tell a navigator what has happened."""

    def entered(self, room: RoomState, asked: bool) -> None: ...
    def seated(self, room: RoomState) -> None: ...
    def lost(self, room: RoomState) -> None: ...
    def welcomed(self, rooms: list[str]) -> None: ...
    def listed(self) -> None: ...
    def locked_out(self, request: Request, message: str) -> None: ...


@frozen
class PendingEntry:
    """A pending entry is a request to enter a room, whose `joined` has not arrived yet."""

    code: str | None = None  # None for a room that is being created
    bots: str | None = None  # the strategy with which to fill the open seats
    program: str | None = None  # which gets a seat before them
    rematch: bool = False


class ServerState:
    """This class models one server. It sends requests, and applies every incoming message.

    Messages update the lobby, the club, the people, the tournaments, or a room's `RoomState`.
    """

    def __init__(
        self,
        session: Session,
        display: Display,
        listener: Listener,
        tournament_listener: TournamentListener,
        public_address: Address | None,
        ignored: IgnoreList,
    ) -> None:
        self.session = session
        self.public_address = public_address  # what others type; None in solo play
        self.page: PageAddress | None = None  # where browsers come in, if they can
        self.name = session.name
        self.club = ClubState(session, self.solo)
        self.people = People(ignored)
        self.programs = Programs(session, self.solo)
        self.lobby = LobbyState(session)
        self.tournaments = Tournaments(self.send, display.say, tournament_listener)
        self.rooms: dict[str, RoomState] = {}
        self._display = display
        self._listener = listener
        self._use_record: Callable[[RecordReply], None] | None = None  # of the last `fetch_record`
        self._pending: PendingEntry | None = None
        self._watch_if_full: str | None = None  # an invitation's room; outlasts a password prompt
        self._was_offline = False

    @property
    def busy(self) -> bool:
        return self.session.busy or self._pending is not None

    @property
    def solo(self) -> bool:
        return self.public_address is None

    def send(self, request: Request, use: Callable[[Any], None] | None = None) -> None:
        """Send a request, or raise `UserError`. `use` is called with a successful reply."""
        if not self.session.send(request, use):
            raise UserError(
                "The connection is lost, so nothing was sent. Try again when it is back."
            )
        if isinstance(request, Join | Watch):
            self.expect(request.room)
        elif isinstance(request, Create | Rematch):
            self._pending = PendingEntry(rematch=isinstance(request, Rematch))

    def send_and_say(self, request: Request, done: str) -> None:
        self.send(request, lambda _: self._display.say(done))

    def refresh_people(self) -> None:
        if self.club.exists and not self.solo:
            self.session.send(Who())

    def may_take(self, seats: list[SeatInfo], tournament: str | None) -> bool:
        """Return whether this player may take a seat. A tournament's must be held for them."""
        holders = (self.name,) if tournament else (None, self.name)
        return any(seat.open and seat.held_for in holders for seat in seats)

    def own_table(self, tournament: str) -> RoomState | None:
        """Return this player's table in a tournament: the unfinished one, or else the last."""
        own = [r for r in self.rooms.values() if r.joined.tournament == tournament and r.seated]
        return min(reversed(own), key=lambda room: room.over is not None, default=None)

    def expect(self, code: str) -> None:
        """Show this room when its `joined` arrives."""
        self._pending = PendingEntry(code)

    def follow_invitation(self, code: str) -> None:
        """Join a room or a tournament, or watch it if it is full."""
        self._watch_if_full = code
        self.send(Join(code))

    def create(self, request: Create, bots: str | None, program: str | None = None) -> None:
        if self._pending and self._pending.code is None:
            return  # Enter was pressed twice
        self.send(request)
        self._pending = PendingEntry(bots=bots, program=program)

    def add_bots(self, room: RoomState, strategy: str, count: int) -> None:
        for _ in range(count):
            self.send(AddBot(room.code, strategy))

    def fill(self, room: RoomState, strategy: str, program: str | None) -> None:
        """Fill a room with house bots, after a program if one is named. If that declines, stop."""
        count = room.open_seats
        if program:
            self.send(
                Invite(program, room.code), lambda _: self.add_bots(room, strategy, count - 1)
            )
        else:
            self.add_bots(room, strategy, count)

    def leave(self, room: RoomState) -> None:
        if not room.kicked:
            self.send(Leave(room.code))
        self.rooms.pop(room.code, None)

    def fetch_record(self, code: str, use: Callable[[RecordReply], None]) -> None:
        self._use_record = use
        self.send(GetRecord(code))

    def listed_rooms(self) -> list[RoomInfo]:
        """List the lobby's rooms: those that wait for the player's move, their others, the rest."""
        own = [room for room in self.rooms.values() if room.roster.me is not None and not room.over]
        own.sort(key=lambda room: room.turn is not None)
        return self.lobby.rooms([room.info() for room in reversed(own)])

    async def run(self) -> None:
        """Apply incoming messages until the session ends with a `SessionError`."""
        while True:
            self._handle(await self.session.receive())
            self._display.changed()

    def _handle(self, news: News) -> None:
        room = self.rooms.get(getattr(news, "room", ""))
        say = self._display.say
        match news:
            case Welcome():
                self._welcome(news)
            case Offline():
                self._was_offline = True
                self._pending = None
                for known in self.rooms.values():
                    known.awaits_result = False
                say("Connection lost. Reconnecting; your seat is kept.", problem=True)
            case TokenDropped():
                self._was_offline = False
                for code in list(self.rooms):
                    self._listener.lost(self.rooms.pop(code))
                self.tournaments.forget_all()
                say(news.message, problem=True)
            case Answered():
                news.use(news.reply)
            case Refused():
                self._refused(news)
            case RoomList():
                self.lobby.listing = news
                self._listener.listed()
            case LobbyChange():
                self.lobby.apply(news)
                if news.players is not None:
                    self.people.set_online(news.players, news.online or 0)
                    self.programs.note_who_is_on(news.players)
                self._listener.listed()
            case TournamentList():
                self.tournaments.listed = news.tournaments
                self._listener.listed()
            case TournamentInfo():
                self.tournaments.apply(news)
                self._note_tables()
            case RecordReply() if self._use_record:
                self._use_record(news)
            case Joined():
                self._enter(news)
                self._note_tables()
            case RoomInfo() if room:
                room.apply(news, trio.current_time())
            case Watchers() if room:
                room.set_watchers(news, self.name)
            case WhoReply():
                self.people.set_online(news.players, news.total)
            case Chat() | LobbyChat() | Invited() | TournamentInvitation() if (
                news.name in self.people.ignored
            ):
                pass
            case Chat() if room:
                room.note(f"{isolate(news.name)} says: {isolate(news.text)}", CHAT)
            case LobbyChat() | Invited() | TournamentInvitation() | Announcement():
                self._show_broadcast(news)
            case Notice(kind="paused" | "resumed"):
                pass  # the `room` push tells of it, and also reaches whoever comes later
            case Notice(kind="taken") if room and news.seat == room.roster.me:
                self._took_over(room, news)
            case Notice() if room:
                room.note_notice(news)
                if (
                    news.kind == "freed"
                    and not room.latest
                    and room.code != self._display.shown_room
                ):
                    say(f"Room {room.code}: {news.message}")
            case Update() | YourTurn() | GameOver() if room:
                room.follow(news, trio.current_time())
                if room.turn and self._display.shown_room != room.code:
                    say(f"It is your turn in room {room.code}.")
                self.club.ask_result(room)
                if self._display.shown_room is None:
                    self._listener.listed()  # the turn decides the room's place in the lobby

    def _note_tables(self) -> None:
        """Have each room keep its table, which its tournament lists only until the next round."""
        for tournament in self.tournaments.followed.values():
            for table in tournament.info.tables:
                if room := self.rooms.get(table.room):
                    room.table = table
                    room.credit_entrants()

    def _took_over(self, room: RoomState, notice: Notice) -> None:
        room.note(notice.message, "strong")
        holders = [old.name for old in room.joined.former or [] if old.seat == notice.seat]
        if room.rated and self.club.member and not room.had_seat and holders[:1] != [self.name]:
            room.log.add(CANNOT_GAIN, "strong")
            self._display.say(CANNOT_GAIN)

    def _welcome(self, welcome: Welcome) -> None:
        say = self._display.say
        self.name = welcome.name
        self.page = page_to_share(welcome.url, self.session.address)
        self.club.connected(welcome)
        self.session.send(
            Who(), partial(self._found_club, welcome.renamed and not self._was_offline)
        )
        for room in self.rooms.values():
            self.club.ask_result(room)
        if not self.solo:
            self.tournaments.connected(self.name)
        self.programs.connected()
        self.lobby.connected()
        if self.session.unencrypted and not self._was_offline:
            say(NOT_ENCRYPTED)
        self._listener.welcomed(welcome.rooms)
        if self._was_offline:
            self._display.clear()
            say("Connected again.")
        elif welcome.renamed:
            say(f"Someone here has your name, so you are {isolate(self.name)}.")
        self._was_offline = False

    def _found_club(self, renamed: bool, who: WhoReply) -> None:
        self.people.set_online(who.players, who.total)
        if renamed:
            taken = f"The name {isolate(self.session.name)} is taken here."
            self.people.log.add(f"{taken} {HOW_TO_LINK}", "strong")
            self._display.echo(f"{taken} {HOW_TO_LINK}")

    def _refused(self, refused: Refused) -> None:
        request, error, say = refused.request, refused.error, self._display.say
        room = self.rooms.get(error.room or "")
        match request, error.code:
            case WatchLobby(), _:
                self.lobby.watch_refused()  # as by an older server; polling will do
            case _ if request is UNRATED_PROBE:
                self.club.has_unrated = error.code != Code.UNKNOWN_TYPE
            case ListPrograms(), _:  # it is sent unasked, and its room may have gone meanwhile
                self.programs.exist &= error.code != Code.UNKNOWN_TYPE
            case Invite(), Code.NOT_ALLOWED if request.room in self.rooms:
                self.rooms[request.room].log.add(error.message, "problem")  # where it stays
                say(error.message, problem=True)
            case GetResult(), _:
                if room := self.rooms.get(request.room):
                    room.awaits_result = False
            case CreateTournament() | JoinTournament() | WatchTournament() | ListTournaments(), _:
                self.tournaments.refused(request, error)
            case Join() | Watch(), Code.NO_SUCH_ROOM if self.tournaments.exist and not room:
                self._pending = None
                self.tournaments.try_as_tournament(request, error)
            case _, Code.UNKNOWN_TYPE:
                self.club.exists = False
                if not isinstance(request, Register | Who):  # those are sent unasked
                    say(NO_CLUB, problem=True)
            case Register(), _:
                say(f"You play as a guest, without a rating. {error.message}")
            case Join(), Code.ROOM_FULL if request.room == self._watch_if_full:
                self.send(Watch(request.room, request.password))
                say("Every seat is taken, so you are watching.")
            case None, Code.KICKED:
                self._kicked(room, error.message)
            case Watch(), Code.NOT_ALLOWED if room:  # it happened while the player was offline
                self._kicked(room, error.message)
            case _:
                self._pending = None
                if request and error.code == Code.BAD_PASSWORD:
                    self._listener.locked_out(request, error.message)
                elif error.code == Code.NO_SUCH_ROOM and room:
                    self._listener.lost(self.rooms.pop(room.code))
                    say(f"The server no longer has room {error.room}.", problem=True)
                else:
                    say(error.message.replace("`", ""), problem=True)
                if request is None and error.room in self.rooms:
                    self.session.send(Watch(error.room))  # a refused move: get the turn again

    def _kicked(self, room: RoomState | None, message: str) -> None:
        if room is None:
            return
        del self.rooms[room.code]
        room.kick_out()
        if self._display.shown_room == room.code:
            self._display.clear()  # it may say that the player is watching
            room.note(message, "problem")
        else:
            self._display.say(f"Room {room.code}: {message}", problem=True)

    def _show_broadcast(self, news: Broadcast) -> None:
        """Show a message from outside any room. The lobby's chat stays out of a running game."""
        text = self.people.hear(news)
        room = self.rooms.get(self._display.shown_room or "")
        if isinstance(news, Announcement):
            if room:
                room.log.add(text, "strong")
            self._display.clear()  # an earlier error would keep its place
            self._display.say(text)
        elif isinstance(news, Invited | TournamentInvitation):
            if room:
                room.note(text, CHAT)
            else:
                self._display.say(text)
        elif not room:
            self._display.echo(text)
        elif room.over or not room.latest:
            room.note(f"In the lobby, {text}", CHAT)

    def _enter(self, joined: Joined) -> None:
        asked = None
        # A tournament's table comes unasked, and is not the room that is being created.
        awaited = (joined.room,) if joined.tournament else (None, joined.room)
        if self._pending and self._pending.code in awaited:
            asked, self._pending = self._pending, None
        if joined.room == self._watch_if_full:
            self._watch_if_full = None
        if joined.game not in BOARDS:
            self._display.say("That game needs a newer release of this client.", problem=True)
            return
        self.people.drop_invitations(joined.room)
        room = self.rooms.get(joined.room)
        was_seated = room is not None and room.seated
        freed = was_seated and joined.seat is None
        if room:
            room.rejoin(joined)
        else:
            room = RoomState(joined, self._display.paced, self._display.echo)
            self.rooms[joined.room] = room
        if joined.tournament and room.seated and not was_seated:
            self._listener.seated(room)
        else:
            self._listener.entered(room, asked is not None)
        if freed:
            self._display.say(f"Your seat in room {room.code} was freed. You are watching now.")
        if asked and asked.rematch and room.open_seats:
            room.note("The open seats are for the others, who are asked to the rematch.", "strong")
        if asked and asked.bots:
            self.fill(room, asked.bots, asked.program)
