"""This module begins and ends a room's pause, and notifies the room."""

from attrs import frozen

from ..clients.players import Player
from .seats import Seat, Seats
from .subscribers import Announcer
from .timeouts import Timeouts
from .turns import Turns


@frozen
class Pausing:
    """These operations pause a game. The room must `settle` afterwards.

    A pause without a seat is that of a tournament's organiser, who is the room's creator.
    """

    _seats: Seats
    _timeouts: Timeouts
    _turns: Turns
    _announcer: Announcer

    def begin(self, seat: Seat | None, creator: Player | None) -> None:
        if self._timeouts.pause:
            return
        if seat:
            seat.pauses += 1
        self._timeouts.begin_pause(seat.number if seat else None)
        name, who_may = self.asked_by(creator) or "", "Any player" if seat else "Only the organiser"
        self._announcer.notice("paused", seat.number if seat else 0, name, who_may)

    def end(self) -> None:
        if pause := self._timeouts.pause:
            self._timeouts.end_pause()
            if (mover := self._turns.mover) and mover.bot:  # it was disconnected, and thinks anew
                self._turns.begin_turn()
            self._announcer.notice("resumed", pause.seat or 0, "")

    def end_if_lapsed(self) -> None:
        """End a pause whose time is up, or whose player has lost their seat."""
        pause = self._timeouts.pause
        is_orphan = pause and pause.seat is not None and not self._seats[pause.seat].player
        if is_orphan or self._timeouts.until_pause_ends() <= 0:
            self.end()

    def asked_by(self, creator: Player | None) -> str | None:
        """Return the name of whoever paused the game, or None outside a pause."""
        pause = self._timeouts.pause
        if pause is None:
            return None
        if pause.seat is not None:
            return self._seats.name(self._seats[pause.seat])
        return (creator and creator.name) or "The organiser"
