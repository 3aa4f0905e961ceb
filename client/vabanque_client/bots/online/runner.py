"""Plays rooms over a session: keeps each one's event history and asks a policy for moves."""

from collections.abc import Awaitable, Callable
from typing import Any

from attrs import Factory, define

from vabanque_protocol.games.base import Event, Move
from vabanque_protocol.wire.messages import GameOver, Joined, Update, YourTurn
from vabanque_protocol.wire.requests import MakeMove

from ...net.session import News, Session
from ..api import Turn, turn_of

Policy = Callable[[Turn[Any, Any]], Awaitable[Move]]


@define
class _Seat:
    """One room's setup, policy and event history."""

    joined: Joined
    policy: Policy
    history: list[Event] = Factory(list)


class Runner:
    """Owns a policy and an event history for each room in which a session has a seat."""

    def __init__(
        self, session: Session, new_policy: Callable[[], Policy], seed: int | None = None
    ) -> None:
        self._session = session
        self._new_policy = new_policy
        self._seed = seed
        self._seats: dict[str, _Seat] = {}
        self._spare: Policy | None = None

    def prepare(self) -> Policy:
        """Makes the next room's policy, which may take long, before any clock runs."""
        self._spare = self._spare or self._new_policy()
        return self._spare

    async def receive(self) -> News:
        """The session's next news, after playing it if it was a turn. Raises `SessionError`."""
        news = await self._session.receive()
        match news:
            case Joined(room=code) if code in self._seats:
                self._seats[code] = _Seat(news, self._seats[code].policy)
            case Joined(room=code):
                self._seats[code], self._spare = _Seat(news, self.prepare()), None
            case Update(room=code):
                self._seats[code].history += news.events
            case YourTurn(room=code):
                seat = self._seats[code]
                seat.history += news.events
                move = await seat.policy(turn_of(seat.joined, news, seat.history, self._seed))
                self._session.send(MakeMove(code, news.step, dict(move)))
            case GameOver(room=code):
                self._seats.pop(code, None)
        return news
