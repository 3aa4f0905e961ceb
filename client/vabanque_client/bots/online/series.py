"""One bot's series of games on a server: it takes seats, plays them and reports."""

from collections.abc import Callable

from vabanque_protocol.errors import Code
from vabanque_protocol.wire.messages import GameOver, Joined, Welcome
from vabanque_protocol.wire.requests import Join, Leave, Play

from ...net.errors import SessionError
from ...net.session import NOT_ENCRYPTED, Offline, Refused, Session, TokenDropped
from .runner import Runner


async def play_games(
    session: Session, runner: Runner, request: Join | Play, games: int, say: Callable[[str], None]
) -> None:
    """Sends `request` until `games` games are over. Raises `SessionError`."""
    await session.connect()
    room: str | None = None
    while games:
        news = await runner.receive()
        match news:
            case Welcome(rooms=rooms):
                if session.unencrypted:
                    say(NOT_ENCRYPTED)
                # A reply can be lost with the connection, and the seat given all the same.
                room = room or next(iter(rooms), None)
            case Joined(room=code, seat=None):
                if isinstance(request, Join):
                    raise SessionError(f"Room {code} has no seat for this bot any more.")
                session.send(Leave(code))
                room = None
            case Joined(room=code, seat=seat):
                if code != room:
                    say(f"Room {code}: {news.game} for {news.players}, at seat {seat}.")
                room = code
            case GameOver(room=code) if code == room:
                say(_result(news))
                room, games = None, games - 1
            case Offline(reason=reason):
                say(f"Connection lost ({reason}). Reconnecting.")
            case TokenDropped():
                say(news.message)
                room = None
            case Refused(request=None, error=error):
                say(f"Move refused: {error.message}")
            case Refused(request=refused, error=error):
                if refused is request or error.code != Code.NO_SUCH_ROOM:
                    raise SessionError(error.message, error.code)
                room = None
        if games and room is None and not session.busy:
            runner.prepare()
            session.send(request)


def _result(over: GameOver) -> str:
    if over.reason != "finished":
        return f"Room {over.room}: {over.reason}."
    verdict = "won" if over.seat in over.winners else "lost"
    return f"Room {over.room}: {verdict} at seat {over.seat}, scores {over.scores}."
