"""How long one room waits: the turn's clock, stand-ins, the pause and the expiry."""

import math
from typing import NamedTuple

from vabanque_protocol import limits

from ..clock import Clock
from ..settings import Settings
from ..storage.calendar import Calendar
from .seats import Seat, Seats

# The referee's time stands still while its machine sleeps, so the date is looked at this often.
_DATE_CHECK = 3600


class Facts(NamedTuple):
    """What the waiting times depend on."""

    seats: Seats
    mover: Seat | None  # none before the start
    is_matchmaking: bool
    holds_for_rematch: bool


class Timeouts:
    """Owns when the turn, the pause and each absence began. It says what is due; a room acts."""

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
        """A pause from the calendar's future, such as an older release's, begins now."""
        if paused_at is not None:
            self.paused_at = min(paused_at, int(self._calendar.now()))

    def reset_turn(self) -> None:
        self._turn_began = None

    def start_turn(self) -> None:
        self._turn_began = self._clock.now()

    def note_presence(self, facts: Facts, has_people: bool) -> None:
        if has_people:
            self.paused_at = None
        elif not self.paused:
            self.paused_at = int(self._calendar.now())
        absence_counts = facts.is_matchmaking or not self.paused
        for seat in facts.seats:
            if absence_counts and seat.player and not seat.player.client:
                self._away_since.setdefault(seat.number, self._clock.now())
            else:
                self._away_since.pop(seat.number, None)

    def waited(self) -> float:
        """For the seat to move."""
        return 0.0 if self._turn_began is None else max(0.0, self._clock.now() - self._turn_began)

    def ms_left(self) -> int | None:
        return max(0, self._turn_ms - int(1000 * self.waited())) if self._turn_ms else None

    def away_for(self, seat: Seat) -> float:
        now = self._clock.now()
        return now - self._away_since.get(seat.number, now)

    def until_next(self, facts: Facts) -> float:
        """Seconds until something may be due."""
        missed = (self._until_missed(facts, seat) for seat in facts.seats)
        others = self._until_expiry(facts), self.until_holds_end(facts), _DATE_CHECK
        return min(self.until_late(facts.mover), *others, *missed)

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

    def until_holds_end(self, facts: Facts) -> float:
        """For a rematch. A seat that was handed to someone is held until they come."""
        if not facts.holds_for_rematch:
            return math.inf
        return self._opened + limits.REMATCH_HOLD - self._clock.now()

    def has_expired(self, facts: Facts) -> bool:
        return self._until_expiry(facts) <= 0

    def missed_seats(self, facts: Facts) -> list[Seat]:
        """Those whose players have been away for too long."""
        return [seat for seat in facts.seats if self._until_missed(facts, seat) <= 0]

    def _until_missed(self, facts: Facts, seat: Seat) -> float:
        replaceable = facts.is_matchmaking or (facts.mover and not self._turn_ms)
        if seat.number not in self._away_since or seat.bot or not replaceable:
            return math.inf
        return self._settings.stand_in_after - self.away_for(seat)

    def _until_expiry(self, facts: Facts) -> float:
        life = self._settings.keep_days * limits.DAY if facts.mover else limits.WAITING_ROOM_LIFE
        if self.paused_at is None:
            return life - self.waited()
        if not facts.seats.await_people:
            life = limits.EMPTY_ROOM_LIFE
        return self.paused_at + life - self._calendar.now()
