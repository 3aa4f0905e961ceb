"""This module runs a room's game from turn to turn: it stores each move, and pushes it."""

import math
from collections.abc import Callable, Iterable
from random import Random

from attrs import define, evolve, field

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Deals, Move
from vabanque_protocol.games.match import Match, Played
from vabanque_protocol.wire.pushes import Pushes

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clock import Alarm, Clock
from ..storage.store import Store
from .config import RoomConfig
from .seats import Seat, Seats
from .subscribers import Subscribers
from .timeouts import Timeouts


class RoomGame:
    """A room's game is a match, together with its serialized pushes."""

    def __init__(self, code: str, setup: Setup, deals: Deals, moves: Iterable[Played] = ()) -> None:
        """Replay the moves. Raises `Refusal` for deals or moves that break the rules."""
        self.match = Match(setup, deals)
        self.pushes = Pushes(code, setup.game.name, self.match)
        self.pushes.add_events(self.match.opening)
        for played in moves:
            self.play(*played)

    def play(self, seat: int, move: Move, timeout: bool = False, stand_in: bool = False) -> None:
        self.pushes.add_events(self.match.play(seat, move, timeout, stand_in))


@define(eq=False)
class Turns:
    """This controller starts a room's game, begins each turn, and keeps the room's one alarm."""

    _code: str
    _config: RoomConfig
    _seats: Seats
    _subscribers: Subscribers
    _timeouts: Timeouts
    _store: Store
    _clock: Clock
    _outbox: Outbox
    _on_alarm: Callable[[], None] | None  # None once the room has ended
    game: RoomGame | None = field(default=None, init=False)  # until the end is stored
    _alarm: Alarm | None = field(default=None, init=False)
    _excused_step: int | None = field(default=None, init=False)

    @property
    def mover(self) -> Seat | None:
        to_move = self.game.match.to_move if self.game else ()
        return self._seats[to_move[0]] if to_move else None

    def start(self, rng: Random) -> None:
        game, players, options = self._config.setup
        self.load(game.shuffle(players, options, rng))
        self.begin_turn()

    def load(self, deals: Deals, moves: Iterable[Played] = ()) -> None:
        """Set the game up from its deals and moves. Raises `Refusal` if they break the rules."""
        self.game = RoomGame(self._code, self._config.setup, deals, moves)
        self._seats.note_starters()

    def stop(self) -> None:
        """Cancel the alarm for good, and drop the reference to the room."""
        self._clock.cancel(self._alarm)
        self._on_alarm = None

    def move_at_random(self, game: RoomGame, rng: Random) -> None:
        """Make a random move for a seat whose time is up."""
        match = game.match
        seat = match.to_move[0]
        move = rng.choice(match.game.legal(match.position, seat))
        game.play(seat, move, timeout=True, stand_in=self._seats[seat].has_stand_in)

    def advance(self, game: RoomGame) -> bool:
        """Store the move just made and push the next turn.

        After the final move, only return false.
        """
        if not game.match.to_move:
            return False
        self._store.add_move(self._code, game.match.moves[-1])
        self.begin_turn()
        self.push(game)
        return True

    def begin_turn(self) -> None:
        mover = self.mover
        if pause := self._timeouts.pause:  # the clock starts when the pause ends
            self._timeouts.pause = evolve(pause, waited_ms=0)
            self._outbox.wake()
        elif self._config.turn_ms or (mover and mover.bot):
            self._timeouts.reset_turn()
            self._outbox.after_commit(self._start_clock)
        else:  # nothing is due for minutes, so the wait for the commit does not matter
            self._timeouts.start_turn()
            self._outbox.wake()

    def seat_changed_hands(self, seat: Seat) -> None:
        if seat is self.mover:
            self.begin_turn()

    def house_bot_came(self, seat: Seat | None) -> None:
        """Restart the clock when the bot to move connects.

        This happens at most once a turn, so that a crashing bot cannot stall the game.
        """
        if self.game and seat is self.mover and self.game.match.step != self._excused_step:
            self._excused_step = self.game.match.step
            self.begin_turn()

    def push(self, game: RoomGame | None, only: Client | None = None) -> None:
        """Send the current position to the subscribers, or to `only` one."""
        pushes = game.pushes if game else Pushes(self._code, self._config.setup.game.name, None)
        has_ended = self._on_alarm is None
        self._subscribers.push(pushes, has_ended, self._timeouts.ms_left(), only)

    def set_alarm(self, wait: float) -> None:
        """Make the alarm go off within `wait` seconds. An earlier one stays: it does no harm."""
        if self._on_alarm is None or wait == math.inf:
            return
        when = self._clock.now() + max(wait, 0.001)
        if self._alarm is None or when < self._alarm.when:
            self._clock.cancel(self._alarm)
            self._alarm = self._clock.call_at(when, self._alarm_is_due, self._config.address)

    def _alarm_is_due(self) -> None:
        self._alarm = None
        if self._on_alarm:  # the room may have ended while this waited for its turn
            self._on_alarm()

    def _start_clock(self) -> None:
        self._timeouts.start_turn()
        self.set_alarm(self._timeouts.until_late(self.mover))
