"""This module computes a room's deadlines: the turn's clock, stand-ins, a pause and the expiry."""

import math
from typing import NamedTuple

from vabanque_protocol import limits

from ..clock import Clock
from ..settings import Settings
from ..storage.calendar import Calendar
from ..storage.schema import Progress, SavedPause, SavedRoom
from .seats import Seat, Seats

# The referee's time stands still while its machine sleeps, so the date is looked at this often.
_DATE_CHECK = 3600


class Situation(NamedTuple):
    """A situation is the part of a room's state on which its deadlines depend."""

    seats: Seats
    mover: Seat | None  # none before the start
    step: int
    is_matchmaking: bool
    holds_for_rematch: bool
    in_tournament: bool  # where others wait for the game, so that bots stand in under a clock too
    helps_programs: bool  # they get a stand-in under a clock too, though not in the arena


class Timeouts:
    """The timeouts record when each wait began, and say what is due. The room acts on that."""

    def __init__(self, turn_ms: int, clock: Clock, calendar: Calendar, settings: Settings) -> None:
        # These three are stored, and go by the calendar, so that they outlast a restart.
        self.idle_since: int | None = None  # when the last player or watcher disconnected
        self.pause: SavedPause | None = None
        self.progress: Progress | None = None
        self._clock = clock
        self._turn_ms = turn_ms
        self._calendar = calendar
        self._settings = settings
        self._turn_began: float | None = clock.now()  # None until the position is stored
        self._opened = clock.now()
        self._away_since: dict[int, float] = {}

    @property
    def is_idle(self) -> bool:
        return self.idle_since is not None

    def restore(self, saved: SavedRoom) -> None:
        self.pause, self.progress = saved.pause, saved.progress
        if saved.paused_at is not None:  # version 1 wrote a Unix time, which is in the future
            self.idle_since = min(saved.paused_at, int(self._calendar.now()))

    def begin_pause(self, seat: int | None) -> None:
        until = math.ceil(self._calendar.now() + limits.PAUSE_TIME)
        self.pause = SavedPause(until, math.ceil(1000 * self.waited()), seat)

    def end_pause(self) -> None:
        self._turn_began, self.pause = self._clock.now() - self.waited(), None

    def reset_turn(self) -> None:
        self._turn_began = None

    def start_turn(self) -> None:
        self._turn_began = self._clock.now()

    def update(self, situation: Situation, has_people: bool) -> None:
        """Record who is away, and whether the game has moved on."""
        now, last = int(self._calendar.now()), self.progress
        # Once an hour is enough, since each change has the room stored again.
        if situation.mover and (
            not last or (last.step != situation.step and now - last.at >= _DATE_CHECK)
        ):
            self.progress = Progress(situation.step, now)
        if has_people:
            self.idle_since = None
        elif not self.is_idle:
            self.idle_since = now
        absence_counts = situation.is_matchmaking or not (self.is_idle or self.pause)
        for seat in situation.seats:
            if absence_counts and seat.player and not seat.player.client:
                self._away_since.setdefault(seat.number, self._clock.now())
            else:
                self._away_since.pop(seat.number, None)

    def waited(self) -> float:
        """Return how long the seat to move has had its turn, in seconds."""
        if self.pause:
            return self.pause.waited_ms / 1000
        return 0.0 if self._turn_began is None else max(0.0, self._clock.now() - self._turn_began)

    def stood_still(self, step: int) -> float:
        """Return for how many seconds a game is known to be at this step, restarts included."""
        now, last = self._calendar.now(), self.progress
        idle = 0.0 if self.idle_since is None else now - self.idle_since
        return max(self.waited(), idle, now - last.at if last and last.step == step else 0.0)

    def ms_left(self) -> int | None:
        return max(0, self._turn_ms - int(1000 * self.waited())) if self._turn_ms else None

    def away_for(self, seat: Seat) -> float:
        now = self._clock.now()
        return now - self._away_since.get(seat.number, now)

    def until_next(self, situation: Situation) -> float:
        """Return the seconds until something may be due."""
        missed = (self._until_missed(situation, seat) for seat in situation.seats)
        others = (
            self._until_expiry(situation),
            self.until_holds_end(situation),
            self.until_pause_ends(),
            _DATE_CHECK,
        )
        return min(self.until_late(situation.mover), *others, *missed)

    def until_late(self, mover: Seat | None) -> float:
        if mover is None or self.is_idle or self.pause:
            return math.inf
        allowed = self._turn_ms / 1000 + limits.GRACE if self._turn_ms else math.inf
        # The bot process's start is not charged to its seats, but a stuck one holds nobody up.
        if mover.token and mover.token.client:
            allowed = min(allowed, limits.HOUSE_BOT_TIME)
        elif mover.token:
            allowed = limits.HOUSE_BOT_TIME
        elif mover.bot:  # past the limit on house bots
            allowed = min(allowed, limits.NO_HOUSE_BOT_TIME)
        return allowed - self.waited()

    def until_holds_end(self, situation: Situation) -> float:
        """Return the seconds until a rematch's holds lapse. Other holds never do."""
        if not situation.holds_for_rematch:
            return math.inf
        return self._opened + limits.REMATCH_HOLD - self._clock.now()

    def until_pause_ends(self) -> float:
        return self.pause.until - self._calendar.now() if self.pause else math.inf

    def has_expired(self, situation: Situation) -> bool:
        return self._until_expiry(situation) <= 0

    def missed_seats(self, situation: Situation) -> list[Seat]:
        """Return the seats whose players have been away for too long."""
        return [seat for seat in situation.seats if self._until_missed(situation, seat) <= 0]

    def _until_missed(self, situation: Situation, seat: Seat) -> float:
        despite_clock = situation.in_tournament or (situation.helps_programs and seat.is_program)
        replaceable = situation.is_matchmaking or (
            situation.mover and (despite_clock or not self._turn_ms)
        )
        if seat.number not in self._away_since or seat.bot or not replaceable:
            return math.inf
        left = self._settings.stand_in_after - self.away_for(seat)
        has_never_come = situation.in_tournament and not seat.came
        if seat.in_browser and situation.mover and not has_never_come:  # a locked phone is normal
            waited = self.waited() if seat is situation.mover else 0
            patience = min(limits.BROWSER_STAND_IN_AFTER, self._turn_ms / 1000 or math.inf)
            return max(left, patience - waited)
        return left

    def _until_expiry(self, situation: Situation) -> float:
        """Return the seconds until the room expires. Coming back without a move gains no time."""
        life = (
            self._settings.keep_days * limits.DAY if situation.mover else limits.WAITING_ROOM_LIFE
        )
        now, last = self._calendar.now(), self.progress
        left = last.at + life - now if last and last.step == situation.step else math.inf
        if self.idle_since is None:
            return min(left, life - self.waited())
        if not situation.seats.await_people:
            life = limits.EMPTY_ROOM_LIFE
        return min(left, self.idle_since + life - now)
