"""This module connects a bot's policy to a session with a server."""

from collections.abc import Awaitable, Callable
from typing import Any

from attrs import Factory, define

from vabanque_protocol.games.base import Event, Move
from vabanque_protocol.wire.messages import GameOver, Joined, Update, YourTurn
from vabanque_protocol.wire.requests import MakeMove

from ...net.session import News, Session
from ..api import Turn, turn_of
from ..history import without_marks

Policy = Callable[[Turn[Any, Any]], Awaitable[Move]]


@define
class _Seat:
    """This holds the setup, policy and event history of the bot's seat in one room."""

    joined: Joined
    policy: Policy
    history: list[Event] = Factory(list)


@define(eq=False, repr=False)
class BotRunner:
    """A runner answers a session's turns, with a policy and an event history for each room."""

    _session: Session
    _new_policy: Callable[[], Policy]
    _seed: int | None = None
    _seats: dict[str, _Seat] = Factory(dict)
    _spare: Policy | None = None

    def prepare(self) -> Policy:
        """Make the next room's policy before any clock runs, since that may take long."""
        self._spare = self._spare or self._new_policy()
        return self._spare

    async def receive(self) -> News:
        """Return the session's next news, after answering a turn. Raises `SessionError`."""
        news = await self._session.receive()
        match news:
            case Joined(room=code) if code in self._seats:
                self._seats[code] = _Seat(news, self._seats[code].policy)
            case Joined(room=code):
                self._seats[code], self._spare = _Seat(news, self.prepare()), None
            case Update(room=code):
                self._seats[code].history += without_marks(news.events)
            case YourTurn(room=code):
                seat = self._seats[code]
                seat.history += without_marks(news.events)
                move = await seat.policy(turn_of(seat.joined, news, seat.history, self._seed))
                self._session.send(MakeMove(code, news.step, dict(move)))
            case GameOver(room=code):
                self._seats.pop(code, None)
        return news
