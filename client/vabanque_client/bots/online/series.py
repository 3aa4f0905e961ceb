"""This module runs one bot's series of games on a server: it takes seats, plays and reports."""

import math
from collections.abc import Callable

import trio
from attrs import define, field

from vabanque_protocol import limits
from vabanque_protocol.errors import Code
from vabanque_protocol.text import quote
from vabanque_protocol.wire.messages import Error, GameOver, Joined, Notice, RoomInfo, Welcome
from vabanque_protocol.wire.requests import AddBot, Join, Leave, Play, Register, Rematch

from ...net.errors import SessionError
from ...net.session import NOT_ENCRYPTED, News, Offline, Refused, Session, TokenDropped
from .runner import BotRunner

REST = 2
_FILL_AFTER = 2


async def play_games(
    session: Session,
    runner: BotRunner,
    request: Join | Play,
    games: int,
    say: Callable[[str], None],
    register: bool = False,
    rest: float = REST,
    fill: str | None = None,
) -> None:
    """Ask for a seat and play, until `games` games are over. Raises `SessionError`."""
    series = _Series(session, runner, request, games, say, rest, fill)
    await session.connect()
    while series.games:
        if news := await runner.receive(math.inf if session.busy else series.deadline):
            series.follow(news, register)
        if series.games and not session.busy:
            series.act()


@define(eq=False)
class _Series:
    """A series is the state of a bot that plays one game after another."""

    _session: Session
    _runner: BotRunner
    _request: Join | Play
    games: int  # that are left
    _say: Callable[[str], None]
    _rest: float
    _fill: str | None
    deadline: float = field(default=math.inf, init=False)  # of a rest, or of a wait for rivals
    _room: str | None = field(default=None, init=False)
    _empty_seats: int = field(default=0, init=False)
    _last_room: str | None = field(default=None, init=False)  # until its rematch is asked for
    _rematch: Rematch | None = field(default=None, init=False)  # to be sent
    _is_rematch: bool = field(default=False, init=False)

    def follow(self, news: News, register: bool) -> None:
        request = self._request
        if (
            isinstance(request, Play)
            and isinstance(news, Refused)
            and news.error.code == Code.KICKED
        ):
            self._say(news.error.message)  # from a rematch, which is no reason to stop
            if self._room and self._room == news.error.room:
                self._leave(self._room)
            return
        attend(self._session, news, self._say, register)
        match news:
            case Welcome(rooms=rooms):
                if isinstance(request, Join):
                    rooms = [code for code in rooms if code == request.room]
                # A reply can be lost with the connection, and the seat given all the same.
                self._room = self._room or next(iter(rooms), None)
            case Joined(room=code) if isinstance(request, Join) and code != request.room:
                pass  # a member's seat from an earlier run, which the runner plays meanwhile
            case Joined(room=code, seat=None):
                if isinstance(request, Join):
                    raise SessionError(f"Room {code} has no seat for this bot any more.")
                self._leave(code)
            case Joined(room=code):
                if code != self._room:
                    self._say(seat_line(news))
                self._room, self._empty_seats = code, _count_empty(news)
                wait = limits.INVITATION_TIME if self._is_rematch else _FILL_AFTER
                self.deadline = trio.current_time() + wait
            case RoomInfo(room=self._room):
                self._empty_seats = _count_empty(news)
            case GameOver(room=self._room):
                self._say(result_line(news))
                self._room, self._last_room, self.games = None, news.room, self.games - 1
                self.deadline = trio.current_time() + self._rest
            case Notice(room=self._last_room, kind="rematch"):
                self._rematch, self._last_room = Rematch(news.room), None
            case TokenDropped():
                self._room = None
            case Refused(request=AddBot() | Rematch(), error=error) if error.code != Code.ROOM_FULL:
                self._say(error.message)
            case Refused(request=None | Register() | AddBot() | Rematch() | Leave()):
                pass
            case Refused(request=refused, error=error):
                if refused is request or error.code != Code.NO_SUCH_ROOM:
                    raise SessionError(error.message, error.code)
                self._room = None

    def act(self) -> None:
        """Send whatever is due. No reply may be outstanding."""
        if is_due := trio.current_time() >= self.deadline:
            self.deadline = math.inf
        rematch, self._rematch = self._rematch, None
        if self._room and self._empty_seats:
            if rematch or (is_due and self._is_rematch):
                self._leave(self._room)
            elif is_due and self._fill:
                for _ in range(self._empty_seats):
                    self._session.send(AddBot(self._room, self._fill))
        if self._room is None and (rematch or self.deadline == math.inf):
            self._runner.prepare()
            self._session.send(rematch or self._request)
            self._is_rematch, self.deadline = rematch is not None, math.inf

    def _leave(self, room: str) -> None:
        self._session.send(Leave(room))
        self._runner.forget(room)
        self._room, self.deadline = None, math.inf


def _count_empty(room: Joined | RoomInfo) -> int:
    return sum(not seat.name for seat in room.seats)


def attend(session: Session, news: News | None, say: Callable[[str], None], register: bool) -> None:
    """Handle the news that means the same wherever a bot plays. Raises `SessionError`."""
    match news:
        case Welcome():
            if session.unencrypted:
                say(NOT_ENCRYPTED)
            if register and not news.member:
                _register(session, news)
        case Offline(reason=reason):
            say(f"Connection lost ({reason}). Reconnecting.")
        case TokenDropped():
            say(news.message)
        case Refused(request=Register(), error=Error(code=Code.UNKNOWN_TYPE)):
            pass  # an older server has no members
        case Refused(request=Register()) | Refused(error=Error(code=Code.KICKED)):
            raise SessionError(news.error.message, news.error.code)
        case Refused(request=None, error=error):
            say(f"Move refused: {error.message}")


def _register(session: Session, welcome: Welcome) -> None:
    if welcome.renamed:
        raise name_is_taken(session)
    session.send(Register())


def name_is_taken(session: Session) -> SessionError:
    return SessionError(f"The name {quote(session.name)} is taken here. Give another --name.")


def seat_line(joined: Joined) -> str:
    return f"Room {joined.room}: {joined.game} for {joined.players}, at seat {joined.seat}."


def result_line(over: GameOver) -> str:
    if over.reason != "finished":
        return f"Room {over.room}: {over.reason}."
    verdict = "won" if over.seat in over.winners else "lost"
    return f"Room {over.room}: {verdict} at seat {over.seat}, scores {over.scores}."
