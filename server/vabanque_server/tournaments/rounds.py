"""This module runs a tournament's rounds: it opens their rooms, and scores their games."""

import logging
import math
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from attrs import frozen

from vabanque_protocol import DEFAULT_STRATEGY, limits
from vabanque_protocol.errors import Code, Refusal

from ..clients.players import Players
from ..clients.scheduler import Scheduler
from ..clock import Clock
from ..rooms.config import RoomConfig
from ..rooms.house_bots import HouseBots
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..storage.calendar import Calendar
from ..storage.tournaments import Entrant, Table
from .registry import Tournaments
from .seating import Round, by_standing, in_turn_order, mixed, refitted, swapped_to_suit
from .standings import points
from .tournament import Tournament

log = logging.getLogger(__name__)

_DATE_CHECK = 3600  # the referee's time stands still while its machine sleeps
_DEALT_AT_ONCE = 12  # tables; so few are dealt before the organiser's next request is served
_TIME_TO_RECONNECT = 15  # after a restart, the least that is left of a break


class Plan(NamedTuple):
    """A plan is a mixed seating for the round after this many."""

    round: int
    tables: list[list[Entrant]]  # not their numbers, which change when an entry is dropped


@frozen
class Rounds:
    """This service starts rounds, follows their games to the end, and keeps the breaks."""

    _tournaments: Tournaments
    _lobby: Lobby
    _players: Players
    _house_bots: HouseBots
    _scheduler: Scheduler
    _clock: Clock
    _calendar: Calendar
    _rng: Random

    def restore(self) -> None:
        """Take the stored tournaments up again. A game that cannot be read counts for nobody."""
        self._tournaments.restore()
        for tournament in list(self._tournaments.unfinished.values()):
            lost = [t for t in tournament.unfinished_tables() if t.room not in self._lobby.rooms]
            for table in lost:
                table.points = []
            if lost:
                self._table_ended(tournament)
            if due := tournament.saved.next_round_at:
                earliest = int(self._calendar.now()) + _TIME_TO_RECONNECT
                tournament.saved.next_round_at = max(due, earliest)
            self.set_alarm(tournament)

    def check_may_start(self, tournament: Tournament) -> None:
        """Raise `Refusal` if the next round cannot start now."""
        saved = tournament.saved
        if tournament.state != "waiting":
            cause = "has ended" if tournament.state == "ended" else "still has games under way"
            raise Refusal(Code.NOT_ALLOWED, f"This tournament {cause}, so no round can start.")
        if not (sizes := tournament.sizes(len(tournament.playing()))):
            cause = " ".join(tournament.declines().values()) or "Nobody is in for the next round."
            raise Refusal(Code.NOT_ALLOWED, f"{cause} Pass the code on.")
        house_bots = sum(tournament.seats_for(size) - size for size in sizes)
        self._house_bots.usage.check(saved.address, house_bots)
        self._lobby.make_space(saved.address, len(sizes))

    def plan(self, tournament: Tournament, then: Callable[[Plan], None]) -> None:
        """Work out the next round's seating between other work, and call back with it."""
        number, entrants = tournament.round, list(tournament.saved.entrants)
        earlier, rng = tournament.earlier_seatings(), Random(self._rng.random())
        playing = tournament.playing()
        steps = mixed(playing, tournament.sizes(len(playing)), earlier, rng)
        defer = partial(self._scheduler.defer, _background(tournament))

        def step() -> None:
            try:
                next(steps)
            except StopIteration as done:
                then(Plan(number, [[entrants[n] for n in table] for table in done.value]))
            else:
                defer(step)

        defer(partial(then, Plan(number, [])) if tournament.is_final_next else step)

    def start(self, tournament: Tournament, plan: Plan) -> None:
        """Open a round's rooms, all for one commit. Their games are dealt one by one afterwards."""
        saved = tournament.saved
        seating = in_turn_order(_seating(tournament, plan), tournament.earlier_seatings())
        saved.tables.append([self._open_table(tournament, table) for table in seating])
        saved.active_at, saved.next_round_at = int(self._calendar.now()), None
        self.set_alarm(tournament)
        self._tournaments.save(tournament)
        account = saved.address if len(seating) <= _DEALT_AT_ONCE else _background(tournament)
        for room in self._tournaments.rooms(tournament):
            self._scheduler.defer(account, partial(self._bring_players, room))
        log.info("%s: round %d has started", tournament.code, tournament.round)

    def room_changed(self, room: Room) -> None:
        tournament, feed = self._tournaments.of_room(room), self._tournaments.feed
        if tournament and tournament.was_paused != feed.is_paused(tournament):
            tournament.was_paused = not tournament.was_paused
            feed.note_change(tournament)

    def room_ended(self, room: Room, is_void: bool) -> None:
        """Score a tournament's game, in the commit that ends it."""
        tournament = self._tournaments.of_room(room)
        tables = tournament.unfinished_tables() if tournament else ()
        table = next((table for table in tables if table.room == room.code), None)
        if tournament is None or table is None:
            return
        table.points = []
        if room.match and not is_void:
            seats = room.seats[: len(table.entrants)]
            absent = [seat.number for seat in seats if not seat.came]
            table.points = points(room.match.outcome.scores, absent)
            for seat, entrant in zip(seats, tournament.entrants_at(room.code), strict=True):
                if seat.came is None:  # a leaver was put out as they left, and may be back in
                    entrant.is_out = True
        self._table_ended(tournament)

    def set_break(self, tournament: Tournament, counts_down: bool) -> None:
        """Start the countdown to the next round, if there is to be one, or stop it."""
        saved = tournament.saved
        saved.next_round_at = None
        if counts_down and saved.break_ms and tournament.round:
            saved.next_round_at = math.ceil(self._calendar.now() + saved.break_ms / 1000)
        self.set_alarm(tournament)
        self._tournaments.save(tournament)

    def set_alarm(self, tournament: Tournament) -> None:
        self._clock.cancel(tournament.alarm)
        if tournament.state == "waiting":  # games have an expiry of their own
            saved = tournament.saved
            due = saved.next_round_at or saved.active_at + limits.TOURNAMENT_LIFE
            when = self._clock.now() + min(max(due - self._calendar.now(), 0.001), _DATE_CHECK)
            on_alarm = partial(self._on_alarm, tournament)
            tournament.alarm = self._clock.call_at(when, on_alarm, saved.address)

    def _open_table(self, tournament: Tournament, entrants: list[int]) -> Table:
        saved, size = tournament.saved, tournament.seats_for(len(entrants))
        config = RoomConfig(
            tournament.setup_for(size),
            saved.turn_ms,
            saved.lock,
            creator=saved.organiser,
            address=saved.address,
            rated=saved.rated,
            tournament=tournament.code,
        )
        room = self._lobby.open(config)
        for seat, number in zip(room.seats, entrants, strict=False):
            seat.player = self._players.get_or_add(saved.entrants[number].player)
        for seat in room.seats[len(entrants) :]:
            room.add_bot(seat, DEFAULT_STRATEGY)
        room.is_attended = tournament.is_attended
        room.settle(may_start=False)
        return Table(room.code, entrants, size - len(entrants))

    def _bring_players(self, room: Room) -> None:
        for seat in room.seats:
            client = seat.player.client if seat.player else None
            if client and not room.ended and client not in room.subscribers.clients:
                room.admit(client, seat.player, seat, None)
        room.settle()

    def _table_ended(self, tournament: Tournament) -> None:
        if tournament.state == "playing":
            self._tournaments.save(tournament)
        elif tournament.round >= tournament.saved.rounds:
            self._tournaments.end(tournament)
        else:
            tournament.saved.active_at = int(self._calendar.now())
            self.set_break(tournament, counts_down=True)

    def _on_alarm(self, tournament: Tournament) -> None:
        if tournament.state != "waiting":
            return
        if self._is_break_over(tournament):
            self._start_unasked(tournament)
        elif tournament.saved.active_at + limits.TOURNAMENT_LIFE <= self._calendar.now():
            self._tournaments.end(tournament)
        else:
            self.set_alarm(tournament)

    def _is_break_over(self, tournament: Tournament) -> bool:
        due = tournament.saved.next_round_at
        return due is not None and due <= self._calendar.now()

    def _start_unasked(self, tournament: Tournament, plan: Plan | None = None) -> None:
        """Start the round after a break. If it cannot start, it is left to the organiser."""
        if not self._is_break_over(tournament):  # the organiser has started it, or held it
            return
        try:
            if not tournament.is_attended:
                raise Refusal(Code.NOT_ALLOWED, "No player is connected.")
            self.check_may_start(tournament)
        except Refusal as refusal:
            log.info("%s: the next round did not start by itself. %s", tournament.code, refusal)
            self.set_break(tournament, counts_down=False)
            return
        if plan:
            self.start(tournament, plan)
        else:
            self.plan(tournament, partial(self._start_unasked, tournament))


def _background(tournament: Tournament) -> str:
    """Return the scheduler's account for long work, which on its address's would delay moves."""
    return f"tournaments of {tournament.saved.address}"


def _seating(tournament: Tournament, plan: Plan) -> Round:
    """Seat exactly those who are in now, though some may have come or gone since the plan."""
    playing = tournament.playing()
    sizes = tournament.sizes(len(playing))
    if tournament.is_final_next:
        return by_standing(playing, sizes)
    numbers = {entrant: number for number, entrant in enumerate(tournament.saved.entrants)}
    planned = [[numbers[each] for each in table if each in numbers] for table in plan.tables]
    return swapped_to_suit(refitted(planned, playing, sizes), tournament.suits)
