"""Plays rooms over a session: gathers each room's story and asks a brain on every turn."""

from collections.abc import Awaitable, Callable
from typing import Any

from attrs import Factory, define

from vabanque_protocol.games.base import Event, Move
from vabanque_protocol.wire.messages import GameOver, Joined, Update, YourTurn
from vabanque_protocol.wire.requests import MakeMove

from ...net.session import News, Session
from ..api import Turn, turn_of

Brain = Callable[[Turn[Any, Any]], Awaitable[Move]]


@define
class _Seat:
    joined: Joined
    brain: Brain
    story: list[Event] = Factory(list)


class Runner:
    def __init__(
        self, session: Session, new_brain: Callable[[], Brain], seed: int | None = None
    ) -> None:
        self._session = session
        self._new_brain = new_brain
        self._seed = seed
        self._seats: dict[str, _Seat] = {}
        self._spare: Brain | None = None

    def prepare(self) -> Brain:
        """Makes the next room's brain, which may take long, before any clock runs."""
        self._spare = self._spare or self._new_brain()
        return self._spare

    async def receive(self) -> News:
        """The session's next news, after playing it if it was a turn. Raises `SessionError`."""
        news = await self._session.receive()
        match news:
            case Joined(room=code) if code in self._seats:
                self._seats[code] = _Seat(news, self._seats[code].brain)
            case Joined(room=code):
                self._seats[code], self._spare = _Seat(news, self.prepare()), None
            case Update(room=code):
                self._seats[code].story += news.events
            case YourTurn(room=code):
                seat = self._seats[code]
                seat.story += news.events
                move = await seat.brain(turn_of(seat.joined, news, seat.story, self._seed))
                self._session.send(MakeMove(code, news.step, dict(move)))
            case GameOver(room=code):
                self._seats.pop(code, None)
        return news
