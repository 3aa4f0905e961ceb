"""This module keeps a bot on a server, where it plays every game at which it is seated."""

import sys
from collections.abc import Awaitable, Callable
from typing import Any

import trio

from vabanque_protocol.errors import Code
from vabanque_protocol.games.base import Move
from vabanque_protocol.text import counted, isolate
from vabanque_protocol.wire.messages import (
    Error,
    GameOver,
    Joined,
    TournamentInfo,
    Welcome,
    YourTurn,
)
from vabanque_protocol.wire.requests import AddBot, Create, JoinTournament, Leave, MakeMove, Watch
from vabanque_system import streams

from ...net.errors import SessionError
from ...net.session import News, Refused, Session, TokenDropped, is_worth_retrying
from ..api import Turn
from ..loading import BotCrashed
from ..offline import BotError
from .ladder import Ladder
from .pool import BotPool
from .runner import Histories, Policy
from .series import attend, name_is_taken, result_line, seat_line
from .watchdog import left_line


class StandingBot:
    """A standing bot answers the turns of many rooms at once. The server keeps it to its terms.

    A built-in strategy comes as a policy, and an author's bot as a pool of workers.
    """

    def __init__(
        self,
        session: Session,
        brain: Policy | BotPool,
        ladder: Ladder | None,
        seed: int | None,
        say: Callable[[str], None],
    ) -> None:
        self._session = session
        self._brain = brain
        self._ladder = ladder
        self._say = say
        self._name = session.name
        self._histories = Histories(seed)
        self._rooms: set[str] = set()
        self._turns: dict[str, Turn[Any, Any]] = {}  # the latest of each room that is thought about
        self._tournaments: set[str] = set()

    async def run(self) -> None:
        """Play until cancelled. Raises `SessionError`, or `BotCrashed` if the bot cannot load."""
        try:
            async with trio.open_nursery() as nursery:
                if isinstance(self._brain, BotPool):
                    await nursery.start(self._brain.run)
                await self._connect()
                if self._ladder:
                    nursery.start_soon(self._ladder.run)
                while True:
                    self._follow(await self._session.receive(), nursery)
        except BaseExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            raise error from error.__cause__

    async def _connect(self) -> None:
        try:
            await self._session.connect()
        except SessionError as error:
            if not is_worth_retrying(error):
                raise
            self._say(f"{error} The bot keeps trying.")

    def _follow(self, news: News, nursery: trio.Nursery) -> None:
        turn = self._histories.follow(news)
        if self._ladder:
            self._ladder.follow(news)
        match news:
            case YourTurn(room=room) if turn:
                if room not in self._turns:
                    nursery.start_soon(self._answer, room)
                self._turns[room] = turn
            case Joined(room=room, seat=None):  # its seat was freed
                self._session.send(Leave(room))
                self._forget(room)
            case Joined(room=room) if room not in self._rooms:
                self._say(seat_line(news))
                self._remember(room)
            case GameOver(room=room) if room in self._rooms:
                self._say(result_line(news))
                self._forget(room)
            case Refused(request=None, error=Error(code=Code.KICKED, room=str(room))):
                self._say(f"Room {room}: {news.error.message}")
                self._forget(room)
            case Refused(request=Watch(room=room)):  # it was lost while the bot was offline
                self._forget(room)
            case TokenDropped():
                self._say(news.message)
                for room in list(self._rooms):
                    self._forget(room)
            case Refused(request=Create() | AddBot()) if news.error.code != Code.ROOM_FULL:
                self._say(f"No ladder game: {news.error.message}")
            case TournamentInfo():
                self._follow_tournament(news)
            case Welcome():
                self._welcomed(news)
            case _:
                attend(self._session, news, self._say, register=False)

    def _welcomed(self, welcome: Welcome) -> None:
        if welcome.renamed:
            raise name_is_taken(self._session)
        if not welcome.standing:
            raise SessionError("This server is of an older release, which has no standing bots.")
        self._name = welcome.name
        self._say(f"{isolate(self._name)} is on at {self._session.address}, and takes invitations.")

    def _follow_tournament(self, info: TournamentInfo) -> None:
        code, row = info.tournament, next((r for r in info.standings if r.name == self._name), None)
        if row is None:
            return
        if info.state == "ended":
            if code in self._tournaments:
                self._tournaments.remove(code)
                points = counted(row.points, "point")
                self._say(f"Tournament {code}: place {row.place}, with {points}.")
            return
        if code not in self._tournaments:
            self._tournaments.add(code)
            self._say(f"Tournament {code}: {counted(info.rounds, 'round')} of {info.game}.")
        if row.out and not row.removed:  # it has left or missed a game
            self._session.send(JoinTournament(code))

    async def _answer(self, room: str) -> None:
        """Answer a room's turn, and then its latest one if another has come meanwhile."""
        answered = None
        while room in self._rooms and (turn := self._turns[room]) is not answered:
            try:
                move = await self._think(room, turn)
            except (BotError, BotCrashed) as error:
                self._session.send(Leave(room))
                streams.write(sys.stderr, f"{error}\n")
                self._say(left_line(room))
                self._forget(room)
            else:
                self._session.send(MakeMove(room, turn.step, dict(move)))
            answered = turn
        del self._turns[room]

    def _think(self, room: str, turn: Turn[Any, Any]) -> Awaitable[Move]:
        brain = self._brain
        return brain.think(room, turn) if isinstance(brain, BotPool) else brain(turn)

    def _remember(self, room: str) -> None:
        self._rooms.add(room)
        if isinstance(self._brain, BotPool):
            self._brain.reserve(room)

    def _forget(self, room: str) -> None:
        self._rooms.discard(room)
        self._histories.forget(room)
        if isinstance(self._brain, BotPool):
            self._brain.release(room)
