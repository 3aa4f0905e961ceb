"""This module connects a bot's policy to a session with a server."""

import math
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
Supervisor = Callable[[Policy, str, Turn[Any, Any]], Awaitable[Move]]


@define(eq=False, repr=False)
class Histories:
    """The histories hold each room's setup and events, from which its turns are built."""

    _seed: int | None = None
    _rooms: dict[str, tuple[Joined, list[Event]]] = Factory(dict)

    def follow(self, news: News | None) -> Turn[Any, Any] | None:
        """Note a session's news. If it is a turn, return that with the whole history."""
        match news:
            case Joined(room=code):
                self._rooms[code] = news, []
            case Update(room=code) | YourTurn(room=code) if code in self._rooms:
                joined, events = self._rooms[code]
                events += without_marks(news.events)
                if isinstance(news, YourTurn):
                    return turn_of(joined, news, events, self._seed)
        return None

    def forget(self, room: str) -> None:
        self._rooms.pop(room, None)


class BotRunner:
    """A runner answers a session's turns one at a time, with a policy for each room."""

    def __init__(
        self,
        session: Session,
        new_policy: Callable[[], Policy],
        seed: int | None = None,
        supervisor: Supervisor | None = None,
    ) -> None:
        self._session = session
        self._new_policy = new_policy
        self._supervisor = supervisor or (lambda policy, _, turn: policy(turn))
        self._histories = Histories(seed)
        self._policies: dict[str, Policy] = {}
        self._spare: Policy | None = None

    def prepare(self) -> Policy:
        """Make the next room's policy before any clock runs, since that may take long."""
        self._spare = self._spare or self._new_policy()
        return self._spare

    async def receive(self, deadline: float = math.inf) -> News | None:
        """Return the next news, after answering a turn, or None at the deadline.

        Raises `SessionError`.
        """
        news = await self._session.receive_by(deadline)
        turn = self._histories.follow(news)
        match news:
            case Joined(room=code) if code not in self._policies:
                self._policies[code], self._spare = self.prepare(), None
            case YourTurn(room=code) if turn:
                move = await self._supervisor(self._policies[code], code, turn)
                self._session.send(MakeMove(code, news.step, dict(move)))
            case GameOver(room=code):
                self.forget(code)
        return news

    def forget(self, room: str) -> None:
        self._histories.forget(room)
        self._policies.pop(room, None)
