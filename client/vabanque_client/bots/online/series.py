"""This module runs one bot's series of games on a server: it takes seats, plays and reports."""

from collections.abc import Callable

from vabanque_protocol.errors import Code
from vabanque_protocol.text import quote
from vabanque_protocol.wire.messages import Error, GameOver, Joined, Welcome
from vabanque_protocol.wire.requests import Join, Leave, Play, Register

from ...net.errors import SessionError
from ...net.session import NOT_ENCRYPTED, News, Offline, Refused, Session, TokenDropped
from .runner import BotRunner


async def play_games(
    session: Session,
    runner: BotRunner,
    request: Join | Play,
    games: int,
    say: Callable[[str], None],
    register: bool = False,
) -> None:
    """Ask for a seat and play, until `games` games are over. Raises `SessionError`."""
    await session.connect()
    room: str | None = None
    while games:
        news = await runner.receive()
        attend(session, news, say, register)
        match news:
            case Welcome(rooms=rooms):
                if isinstance(request, Join):
                    rooms = [code for code in rooms if code == request.room]
                # A reply can be lost with the connection, and the seat given all the same.
                room = room or next(iter(rooms), None)
            case Joined(room=code) if isinstance(request, Join) and code != request.room:
                pass  # a member's seat from an earlier run, which the runner plays meanwhile
            case Joined(room=code, seat=None):
                if isinstance(request, Join):
                    raise SessionError(f"Room {code} has no seat for this bot any more.")
                session.send(Leave(code))
                room = None
            case Joined(room=code):
                if code != room:
                    say(seat_line(news))
                room = code
            case GameOver(room=code) if code == room:
                say(result_line(news))
                room, games = None, games - 1
            case TokenDropped():
                room = None
            case Refused(request=None | Register()):
                pass
            case Refused(request=refused, error=error):
                if refused is request or error.code != Code.NO_SUCH_ROOM:
                    raise SessionError(error.message, error.code)
                room = None
        if games and room is None and not session.busy:
            runner.prepare()
            session.send(request)


def attend(session: Session, news: News, say: Callable[[str], None], register: bool) -> None:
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
        raise SessionError(f"The name {quote(session.name)} is taken here. Give another --name.")
    session.send(Register())


def seat_line(joined: Joined) -> str:
    return f"Room {joined.room}: {joined.game} for {joined.players}, at seat {joined.seat}."


def result_line(over: GameOver) -> str:
    if over.reason != "finished":
        return f"Room {over.room}: {over.reason}."
    verdict = "won" if over.seat in over.winners else "lost"
    return f"Room {over.room}: {verdict} at seat {over.seat}, scores {over.scores}."
