"""This module computes a room's deadlines: the turn's clock, stand-ins and the expiry."""

import math
from typing import NamedTuple

from vabanque_protocol import limits

from ..clock import Clock
from ..settings import Settings
from ..storage.calendar import Calendar
from .seats import Seat, Seats

# The referee's time stands still while its machine sleeps, so the date is looked at this often.
_DATE_CHECK = 3600


class Situation(NamedTuple):
    """A situation is the part of a room's state on which its deadlines depend."""

    seats: Seats
    mover: Seat | None  # none before the start
    is_matchmaking: bool
    holds_for_rematch: bool


class Timeouts:
    """The timeouts record when each wait began, and say what is due. The room acts on that."""

    def __init__(self, turn_ms: int, clock: Clock, calendar: Calendar, settings: Settings) -> None:
        self.paused_at: int | None = None  # by the calendar, so that it outlasts a restart
        self._clock = clock
        self._turn_ms = turn_ms
        self._calendar = calendar
        self._settings = settings
        self._turn_began: float | None = clock.now()  # None until the position is stored
        self._opened = clock.now()
        self._away_since: dict[int, float] = {}

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    def restore_pause(self, paused_at: int | None) -> None:
        """Restore when a pause began. A time in the future, as version 1 wrote, means now."""
        if paused_at is not None:
            self.paused_at = min(paused_at, int(self._calendar.now()))

    def reset_turn(self) -> None:
        self._turn_began = None

    def start_turn(self) -> None:
        self._turn_began = self._clock.now()

    def note_presence(self, situation: Situation, has_people: bool) -> None:
        if has_people:
            self.paused_at = None
        elif not self.paused:
            self.paused_at = int(self._calendar.now())
        absence_counts = situation.is_matchmaking or not self.paused
        for seat in situation.seats:
            if absence_counts and seat.player and not seat.player.client:
                self._away_since.setdefault(seat.number, self._clock.now())
            else:
                self._away_since.pop(seat.number, None)

    def waited(self) -> float:
        """Return how long the seat to move has had its turn, in seconds."""
        return 0.0 if self._turn_began is None else max(0.0, self._clock.now() - self._turn_began)

    def ms_left(self) -> int | None:
        return max(0, self._turn_ms - int(1000 * self.waited())) if self._turn_ms else None

    def away_for(self, seat: Seat) -> float:
        now = self._clock.now()
        return now - self._away_since.get(seat.number, now)

    def until_next(self, situation: Situation) -> float:
        """Return the seconds until something may be due."""
        missed = (self._until_missed(situation, seat) for seat in situation.seats)
        others = self._until_expiry(situation), self.until_holds_end(situation), _DATE_CHECK
        return min(self.until_late(situation.mover), *others, *missed)

    def until_late(self, mover: Seat | None) -> float:
        if mover is None or self.paused_at is not None:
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

    def has_expired(self, situation: Situation) -> bool:
        return self._until_expiry(situation) <= 0

    def missed_seats(self, situation: Situation) -> list[Seat]:
        """Return the seats whose players have been away for too long."""
        return [seat for seat in situation.seats if self._until_missed(situation, seat) <= 0]

    def _until_missed(self, situation: Situation, seat: Seat) -> float:
        replaceable = situation.is_matchmaking or (situation.mover and not self._turn_ms)
        if seat.number not in self._away_since or seat.bot or not replaceable:
            return math.inf
        return self._settings.stand_in_after - self.away_for(seat)

    def _until_expiry(self, situation: Situation) -> float:
        life = (
            self._settings.keep_days * limits.DAY if situation.mover else limits.WAITING_ROOM_LIFE
        )
        if self.paused_at is None:
            return life - self.waited()
        if not situation.seats.await_people:
            life = limits.EMPTY_ROOM_LIFE
        return self.paused_at + life - self._calendar.now()
