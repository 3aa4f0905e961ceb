"""How long one room waits: the turn's clock, stand-ins, the pause and the expiry."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from vabanque_protocol import limits

from ..clients.client import Client
from ..clock import Alarm
from ..faults import report
from .seats import Seat
from .services import RoomServices

if TYPE_CHECKING:
    from .room import Room

# The referee's time stands still while its machine sleeps, so the date is looked at this often.
_DATE_CHECK = 3600


class Timeouts:
    def __init__(self, room: Room, venue: RoomServices) -> None:
        self.paused_at: int | None = None  # a date, so that it outlasts a restart
        self._room = room
        self._venue = venue
        self._clock = venue.clock
        self._turn_began: float | None = self._clock.now()  # None until the position is stored
        self._excused_step: int | None = None
        self._alarm: Alarm | None = None

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    def begin_turn(self) -> None:
        self._turn_began = None
        self._venue.outbox.once_stored(self._start_clock)

    def ms_left(self) -> int | None:
        turn_ms = self._room.terms.turn_ms
        return max(0, turn_ms - int(1000 * self._waited())) if turn_ms else None

    def someone_came(self, link: Client) -> None:
        match = self._room.match
        if link.key is None:
            if self.paused:
                self.begin_turn()
        elif match and link.key.seat in match.to_move and match.step != self._excused_step:
            self._excused_step = match.step  # once, or a bot host that keeps dying would stall it
            self.begin_turn()

    def seat_changed_hands(self, seat: Seat) -> None:
        match = self._room.match
        if match and seat.number in match.to_move:
            self.begin_turn()

    def kept_waiting(self, seat: Seat) -> float:
        match = self._room.match
        return self._waited() if match and seat.number in match.to_move else 0.0

    def away_for(self, seat: Seat) -> float:
        return 0.0 if seat.away_since is None else self._clock.now() - seat.away_since

    def review(self) -> None:
        """Notes who is here now."""
        if self._room.audience.has_people:
            self.paused_at = None
        elif not self.paused:
            self.paused_at = int(self._clock.wall())
        counting = self._room.is_matchmaking or not self.paused
        for seat in self._room.seats:
            if not (counting and seat.player and not seat.player.link):
                seat.away_since = None
            elif seat.away_since is None:
                seat.away_since = self._clock.now()
        missed = map(self._until_missed, self._room.seats)
        self._ring_within(min(self._until_late(), self._until_expiry(), _DATE_CHECK, *missed))

    def stop(self) -> None:
        self._clock.cancel(self._alarm)
        self._alarm = None

    def _waited(self) -> float:
        return 0.0 if self._turn_began is None else max(0.0, self._clock.now() - self._turn_began)

    def _start_clock(self) -> None:
        self._turn_began = self._clock.now()
        self._ring_within(self._until_late())

    def _ring_within(self, wait: float) -> None:
        """An early alarm does no harm, so one that is set is never put off."""
        if self._room.ended or wait == math.inf:
            return
        when = self._clock.now() + max(wait, 0.001)
        if self._alarm is None or when < self._alarm.when:
            self._clock.cancel(self._alarm)
            self._alarm = self._clock.set(when, self._ring)

    def _until_late(self) -> float:
        match, turn_ms = self._room.match, self._room.terms.turn_ms
        if match is None or self.paused:
            return math.inf
        allowed = turn_ms / 1000 + limits.GRACE if turn_ms else math.inf
        if key := self._room.seats[match.to_move[0]].key:
            # The bot host's start is not charged to its seats, but a stuck one holds nobody up.
            allowed = min(allowed, limits.HOUSE_BOT_TIME) if key.link else limits.HOUSE_BOT_TIME
        return allowed - self._waited()

    def _until_missed(self, seat: Seat) -> float:
        room = self._room
        replaceable = room.is_matchmaking or (room.match and not room.terms.turn_ms)
        if seat.away_since is None or seat.bot or not replaceable:
            return math.inf
        return self._venue.settings.stand_in_after - self.away_for(seat)

    def _until_expiry(self) -> float:
        room = self._room
        life = limits.GAME_LIFE if room.match else limits.WAITING_ROOM_LIFE
        if self.paused_at is None:
            return life - self._waited()
        if room.is_deserted:
            life = limits.EMPTY_ROOM_LIFE
        return self.paused_at + life - self._clock.wall()

    def _ring(self) -> None:
        self._alarm = None
        room = self._room
        try:
            self._act()
        except Exception as error:
            report(error, f"room {room.code}")
            if not room.ended:
                room.end()

    def _act(self) -> None:
        room = self._room
        if self._until_expiry() <= 0:
            room.end()
            return
        for seat in room.seats:
            if self._until_missed(seat) <= 0:
                (room.stand_in if room.match else room.vacate)(seat)
        if self._until_late() <= 0:
            room.time_out()
        room.settle()
