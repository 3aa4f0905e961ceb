"""This module enters one bot in a tournament: it plays each game at which it is seated."""

from collections.abc import Callable

from vabanque_protocol.errors import Code
from vabanque_protocol.text import counted, isolate
from vabanque_protocol.wire.messages import Error, GameOver, Joined, TournamentInfo, Welcome
from vabanque_protocol.wire.requests import JoinTournament, WatchTournament

from ...net.errors import SessionError
from ...net.session import Refused, Session
from .runner import BotRunner
from .series import attend, result_line, seat_line


async def play_tournament(
    session: Session,
    runner: BotRunner,
    request: JoinTournament,
    say: Callable[[str], None],
    register: bool = False,
) -> None:
    """Join a tournament, play to its end, and report the standings. Raises `SessionError`."""
    await session.connect()
    name, is_announced, rooms = session.name, False, set[str]()
    while True:
        news = await runner.receive()
        attend(session, news, say, register)
        match news:
            case Welcome():
                name = news.name
                runner.prepare()
                session.send(request)
            case TournamentInfo(tournament=request.tournament, state="ended"):
                for row in _standings(news, name):
                    say(row)
                return
            case TournamentInfo(tournament=request.tournament):
                if not is_announced:
                    is_announced, games = True, f"{counted(news.rounds, 'round')} of {news.game}"
                    say(f"Tournament {news.tournament}: {games}, as {isolate(name)}.")
                sits_out = any(row.name == name and row.out for row in news.standings)
                if sits_out and news.round < news.rounds and not session.busy:
                    session.send(request)  # it missed a game; if it was removed, it hears so
            case Joined(tournament=request.tournament, seat=int()) if news.room not in rooms:
                rooms.add(news.room)
                say(seat_line(news))
            case GameOver() if news.room in rooms and news.seat is not None:
                say(result_line(news))
                runner.prepare()
            case Refused(request=JoinTournament(), error=Error(code=Code.UNKNOWN_TYPE)):
                cause = "This server is of an older release, which has no tournaments."
                raise SessionError(cause, Code.NO_SUCH_TOURNAMENT)
            case Refused(request=JoinTournament() | WatchTournament(), error=error):
                raise SessionError(error.message, error.code)


def _standings(info: TournamentInfo, own_name: str) -> list[str]:
    return [
        f"Tournament {info.tournament} has ended.",
        *(
            f"{row.place}. {isolate(row.name)}{' (this bot)' * (row.name == own_name)}: "
            f"{counted(row.points, 'point')} in {counted(row.games, 'game')}"
            for row in info.standings
        ),
    ]
