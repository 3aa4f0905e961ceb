"""This module moves seats between players and house bots, and notifies the room."""

import logging

from attrs import evolve, frozen

from vabanque_protocol import DEFAULT_STRATEGY
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.messages import NoticeKind

from ..clients.players import Player
from ..club.counting import moves_of
from ..storage.schema import Stint
from .seats import Seat, Seats
from .subscribers import Announcer
from .turns import Turns

log = logging.getLogger(__name__)


@frozen
class Seating:
    """These operations change who holds a seat. The room must `settle` afterwards."""

    _code: str
    _seats: Seats
    _turns: Turns
    _announcer: Announcer

    def sit(self, player: Player, seat: Seat) -> NoticeKind | None:
        """Give a player a seat. Return the notice to send once they have the position."""
        if seat.player is None:
            log.info("%s: %s joined at seat %d", self._code, isolate(player.name), seat.number)
        news: NoticeKind | None = None
        if seat.bot:
            news = "back" if seat.player else "taken"
            self._turns.seat_changed_hands(seat)
        if news == "taken":
            self._note_former(seat)
            self._resume_stint(player, seat)
        seat.player, seat.bot, seat.freed = player, None, False
        self._seats.release_hold(player.id)
        return news

    def leave(self, seat: Seat) -> None:
        log.info("%s: %s left", self._code, self._seats.label(seat))
        if self._turns.game:
            self.notice("left", seat)
        if seat.player and (stint := self._seats.stints.get(seat.player.id)):
            self._seats.stints[stint.player] = evolve(stint, left=True)
        self._vacate(seat)

    def free(self, seat: Seat, by: str, is_overdue: bool) -> None:
        log.info("%s: %s freed seat %d", self._code, isolate(by), seat.number)
        self.notice("freed", seat, by)
        self.take_away(seat, is_overdue)

    def take_away(self, seat: Seat, is_overdue: bool) -> None:
        game = self._turns.game
        stint = self._seats.stints.get(seat.player.id) if seat.player else None
        if game and stint and stint.until is None:
            ended = evolve(stint, until=game.match.step, put_out=not is_overdue)
            self._seats.stints[stint.player] = ended
        self._vacate(seat)
        seat.freed = game is not None

    def replace_absent(self, seat: Seat) -> None:
        """Let a house bot stand in for an absent player or, before the start, unseat them."""
        if self._turns.game:
            seat.bot = DEFAULT_STRATEGY
            self.notice("stand_in", seat)
            self._turns.seat_changed_hands(seat)
        else:
            self._vacate(seat)

    def note_shown(self, player: Player, seat: Seat) -> None:
        """Record that a member has seen a rated game from a seat, so that it counts for them."""
        self._seats.stints.setdefault(player.id, Stint(player.id, seat.number))

    def notice(self, kind: NoticeKind, seat: Seat, by: str = "") -> None:
        self._announcer.notice(kind, seat.number, self._seats.name(seat), by)

    def _resume_stint(self, player: Player, seat: Seat) -> None:
        """Let a member who returns to their seat go on, unless another person has moved in it."""
        stint, game = self._seats.stints.get(player.id), self._turns.game
        if game and stint and stint.seat == seat.number:
            since = moves_of(seat.number, game.match.moves[stint.until :])
            if not any(played.is_by_player for played in since):
                self._seats.stints[player.id] = evolve(stint, until=None, put_out=False)

    def _vacate(self, seat: Seat) -> None:
        self._note_former(seat)
        seat.player = None
        seat.bot = (seat.bot or DEFAULT_STRATEGY) if self._turns.game else None
        self._turns.seat_changed_hands(seat)

    def _note_former(self, seat: Seat) -> None:
        if game := self._turns.game:
            self._seats.note_former(seat, game.pushes.event_count)
