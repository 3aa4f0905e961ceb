"""This module referees a game in this process, and feeds a `RoomState` as a server would."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, Protocol

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Deals, Event, Move
from vabanque_protocol.games.match import Match, Played
from vabanque_protocol.wire.framing import FrameReader
from vabanque_protocol.wire.messages import Joined, Push, SeatInfo, read_message
from vabanque_protocol.wire.pushes import Pushes, Receiver

from ...bots.api import Turn, new_turn
from ...bots.history import copy_events
from .room import RoomState


class Pace(Protocol):
    """This interface gives `OfflineGame` the shell's clock, its pacing flag and its `echo`."""

    paced: bool
    now: Callable[[], float]

    def echo(self, text: str) -> None: ...


class OfflineGame:
    """This class referees a match locally. Its `room` has only what the player's seat may know."""

    def __init__(
        self,
        setup: Setup,
        deals: Deals,
        moves: Iterable[Played],
        names: Sequence[str],
        seat: int,
        pace: Pace,
    ) -> None:
        """Start the match and replay `moves` silently into the log, or raise `Refusal`."""
        self.setup = setup
        self.match = Match(setup, deals)
        self._seat = seat
        self._now = pace.now
        self._pushes = Pushes("", setup.game.name, self.match)
        self._receiver = Receiver(seat)
        seats = [
            SeatInfo(at, open=False, connected=True, name=name) for at, name in enumerate(names)
        ]
        joined = Joined("", setup.game.name, setup.players, setup.options, 0, seats, seat)
        self.room = RoomState(joined, pace.paced, lambda _: None)
        history = list(self.match.opening)
        for made in moves:
            history += self.match.play(*made)
        self._push_events(history)
        self.room.echo = pace.echo

    @property
    def others_to_move(self) -> bool:
        return bool(self.match.to_move) and self._seat not in self.match.to_move

    def turn(self) -> Turn[Any, Any]:
        """Return a copy of what the seat to move knows, which is safe to give to a thread."""
        match, events = self.match, copy_events(self.room.events)
        return new_turn(self.setup, match.position, match.to_move[0], match.step, events, Random())

    def play(self, move: Move) -> None:
        """Make a move for the seat to move, or raise `Refusal`."""
        self._push_events(self.match.play(self.match.to_move[0], move))

    def _push_events(self, events: Sequence[Event]) -> None:
        """Send events to `room` through the server's own frames, which filter out secrets."""
        reader = FrameReader.for_client()

        def send(_: None, frame: bytes) -> None:
            reader.feed(frame)

        self._pushes.add_events(events)
        self._pushes.send({None: self._receiver}, not self.match.to_move, None, send, send)
        push = read_message(reader.read() or {})
        assert isinstance(push, Push)
        self.room.follow(push, self._now())
