"""The course of one room's game: whose turn it is, how long it lasts, and who is told."""

import math
from collections.abc import Callable, Iterable

from vabanque_protocol.games.base import Deals
from vabanque_protocol.games.match import Played
from vabanque_protocol.wire.pushes import Pushes

from ..clients.client import Client
from ..clock import Alarm
from .config import RoomConfig
from .game import RoomGame
from .seats import Seat, Seats
from .services import RoomServices
from .subscribers import Subscribers
from .timeouts import Timeouts


class Turns:
    """Owns one room's game, its time-outs and its alarm. `ring` is called when the alarm is due."""

    def __init__(
        self,
        code: str,
        config: RoomConfig,
        seats: Seats,
        subscribers: Subscribers,
        services: RoomServices,
        ring: Callable[[], None],
    ) -> None:
        self.game: RoomGame | None = None  # from the start until the end is stored
        self.timeouts = Timeouts(
            config.turn_ms, services.clock, services.calendar, services.settings
        )
        self._code = code
        self._config = config
        self._seats = seats
        self._subscribers = subscribers
        self._services = services
        self._ring: Callable[[], None] | None = ring  # None once the room has ended
        self._alarm: Alarm | None = None
        self._excused_step: int | None = None

    @property
    def mover(self) -> Seat | None:
        to_move = self.game.match.to_move if self.game else ()
        return self._seats[to_move[0]] if to_move else None

    def start(self) -> None:
        game, players, options = self._config.setup
        self.load(game.shuffle(players, options, self._services.rng))
        self.begin_turn()

    def load(self, deals: Deals, moves: Iterable[Played] = ()) -> None:
        """Raises `Refusal` for deals or moves that the rules do not allow."""
        self.game = RoomGame(self._code, self._config.setup, deals, moves)
        self._seats.note_starters()

    def stop(self) -> None:
        """No alarm rings after this, and nothing here refers to the room."""
        self._services.clock.cancel(self._alarm)
        self._ring = None

    def move_at_random(self, game: RoomGame) -> None:
        """For a seat whose time is up."""
        match = game.match
        seat = match.to_move[0]
        move = self._services.rng.choice(match.game.legal(match.position, seat))
        game.play(seat, move, timeout=True)

    def go_on(self, game: RoomGame) -> bool:
        """Stores the move just made, and begins the next turn. False if it was the last."""
        if not game.match.to_move:
            return False
        self._services.store.add_move(self._code, game.match.moves[-1])
        self.begin_turn()
        self.push(game)
        return True

    def begin_turn(self) -> None:
        mover = self.mover
        if self._config.turn_ms or (mover and mover.bot):
            self.timeouts.reset_turn()
            self._services.outbox.once_stored(self._start_clock)
        else:  # nothing is due for minutes, so the wait for the commit does not matter
            self.timeouts.start_turn()
            self._services.outbox.wake()

    def seat_changed_hands(self, seat: Seat) -> None:
        if seat is self.mover:
            self.begin_turn()

    def house_bot_came(self, seat: Seat | None) -> None:
        """Its clock starts when it arrives: once a turn, or a dying process would stall play."""
        if self.game and seat is self.mover and self.game.match.step != self._excused_step:
            self._excused_step = self.game.match.step
            self.begin_turn()

    def push(self, game: RoomGame | None, only: Client | None = None) -> None:
        """Tells the subscribers, or one of them, where the game stands."""
        pushes = game.pushes if game else Pushes(self._code, self._config.setup.game.name, None)
        has_ended = self._ring is None
        self._subscribers.push(pushes, has_ended, self.timeouts.ms_left(), only)

    def ring_within(self, wait: float) -> None:
        """An early alarm does no harm, so one that is set is never put off."""
        if self._ring is None or wait == math.inf:
            return
        clock = self._services.clock
        when = clock.now() + max(wait, 0.001)
        if self._alarm is None or when < self._alarm.when:
            clock.cancel(self._alarm)
            self._alarm = clock.set(when, self._alarm_rang, self._config.address)

    def _alarm_rang(self) -> None:
        self._alarm = None
        if self._ring:  # the room may have ended while this waited for its turn
            self._ring()

    def _start_clock(self) -> None:
        self.timeouts.start_turn()
        self.ring_within(self.timeouts.until_late(self.mover))
