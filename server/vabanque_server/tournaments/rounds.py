"""This module runs a tournament's rounds: it opens their rooms, and scores their games."""

import logging
import math
from collections.abc import Callable, Generator
from functools import partial
from random import Random
from typing import NamedTuple

from attrs import frozen

from vabanque_protocol import DEFAULT_STRATEGY, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import GAMES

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
from .seating import Round, by_standing, mixed, table_sizes
from .standings import points, standings
from .tournament import Tournament

log = logging.getLogger(__name__)

_DATE_CHECK = 3600  # the referee's time stands still while its machine sleeps


class Plan(NamedTuple):
    """A plan is the seating for the round after this many."""

    round: int
    tables: list[list[Entrant]]

    def fits(self, tournament: Tournament) -> bool:
        """Tell whether it can still be used. Who has joined meanwhile plays from the next round."""
        seated = {entrant for table in self.tables for entrant in table}
        playing = {entrant for entrant in tournament.saved.entrants if not entrant.is_out}
        return self.round == tournament.round and seated <= playing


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
            self.set_alarm(tournament)

    def check_may_start(self, tournament: Tournament, plan: Plan | None = None) -> list[int]:
        """Return the next round's table sizes, or raise `Refusal` if it cannot start now."""
        saved = tournament.saved
        if tournament.state != "waiting":
            cause = "has ended" if tournament.state == "ended" else "still has games under way"
            raise Refusal(Code.NOT_ALLOWED, f"This tournament {cause}, so no round can start.")
        count = sum(not entrant.is_out for entrant in saved.entrants)
        if not count:
            raise Refusal(Code.NOT_ALLOWED, "Nobody is in for the next round. Pass the code on.")
        allowed = GAMES[saved.game].player_counts
        sizes = [*map(len, plan.tables)] if plan else table_sizes(count, saved.players, allowed)
        self._lobby.check_space(saved.address, len(sizes))
        self._house_bots.usage.check(saved.address, sum(max(0, allowed[0] - n) for n in sizes))
        return sizes

    def plan(self, tournament: Tournament, sizes: list[int], then: Callable[[Plan], None]) -> None:
        """Work out the next round's seating between other work, and call back with it."""
        number, entrants = tournament.round, list(tournament.saved.entrants)
        steps = self._seating(tournament, sizes)

        def step() -> None:
            try:
                next(steps)
            except StopIteration as done:
                then(Plan(number, [[entrants[n] for n in table] for table in done.value]))
            else:
                self._scheduler.defer(tournament.payer, step)

        self._scheduler.defer(tournament.payer, step)

    def start(self, tournament: Tournament, plan: Plan) -> None:
        """Open a round's rooms, all for one commit. Their games are dealt one by one afterwards."""
        saved = tournament.saved
        numbers = {entrant: number for number, entrant in enumerate(saved.entrants)}
        seating = [[numbers[entrant] for entrant in table] for table in plan.tables]
        saved.tables.append([self._open_table(tournament, table) for table in seating])
        saved.active_at, saved.next_round_at = int(self._calendar.now()), None
        self.set_alarm(tournament)
        self._tournaments.save(tournament)
        log.info("%s: round %d has started", tournament.code, tournament.round)

    def room_changed(self, room: Room) -> None:
        tournament, feed = (
            self._tournaments.unfinished.get(room.config.tournament or ""),
            self._tournaments.feed,
        )
        if tournament and tournament.was_paused != feed.is_paused(tournament):
            tournament.was_paused = not tournament.was_paused
            feed.note_change(tournament)

    def room_ended(self, room: Room, is_void: bool) -> None:
        """Score a tournament's game, in the commit that ends it."""
        tournament = self._tournaments.unfinished.get(room.config.tournament or "")
        tables = tournament.unfinished_tables() if tournament else ()
        table = next((table for table in tables if table.room == room.code), None)
        if tournament is None or table is None:
            return
        table.points = []
        if room.match and not is_void:
            absent = [
                number for number in range(len(table.entrants)) if not room.seats[number].came
            ]
            table.points = points(room.match.outcome.scores, absent)
            for seat, number in zip(room.seats, table.entrants, strict=False):
                if seat.came is None:  # a leaver was put out as they left, and may be back in
                    tournament.saved.entrants[number].is_out = True
        self._table_ended(tournament)

    def begin_break(self, tournament: Tournament) -> None:
        if tournament.saved.break_ms and tournament.round:
            tournament.saved.next_round_at = math.ceil(
                self._calendar.now() + tournament.saved.break_ms / 1000
            )
        self.set_alarm(tournament)

    def set_alarm(self, tournament: Tournament) -> None:
        self._clock.cancel(tournament.alarm)
        if tournament.state == "waiting":  # games have an expiry of their own
            saved = tournament.saved
            due = saved.next_round_at or saved.active_at + limits.TOURNAMENT_LIFE
            when = self._clock.now() + min(max(due - self._calendar.now(), 0.001), _DATE_CHECK)
            tournament.alarm = self._clock.call_at(
                when, partial(self._on_alarm, tournament), saved.address
            )

    def _seating(self, tournament: Tournament, sizes: list[int]) -> Generator[None, None, Round]:
        saved = tournament.saved
        earlier = [[table.entrants for table in tables] for tables in saved.tables]
        playing = {number for number, entrant in enumerate(saved.entrants) if not entrant.is_out}
        if saved.final and earlier and tournament.round + 1 == saved.rounds:
            ranked = [total.entrant for total in standings(saved) if total.entrant in playing]
            return _at_once(by_standing(ranked, sizes, earlier))
        by_lot = sorted(playing, key=lambda number: saved.entrants[number].lot)
        return mixed(by_lot, sizes, earlier, Random(self._rng.random()))

    def _open_table(self, tournament: Tournament, entrants: list[int]) -> Table:
        saved = tournament.saved
        size = max(len(entrants), GAMES[saved.game].player_counts[0])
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
        self._scheduler.defer(saved.address, partial(self._bring_players, room))
        return Table(room.code, entrants, size - len(entrants))

    def _bring_players(self, room: Room) -> None:
        for seat in room.seats:
            client = seat.player.client if seat.player else None
            if client and not room.ended and client not in room.subscribers.clients:
                room.admit(client, seat.player, seat, None)
        room.settle()

    def _table_ended(self, tournament: Tournament) -> None:
        saved = tournament.saved
        if tournament.state == "waiting":
            saved.active_at = int(self._calendar.now())
            if tournament.round >= saved.rounds:
                self._tournaments.end(tournament)
                return
            self.begin_break(tournament)
        self._tournaments.save(tournament)

    def _on_alarm(self, tournament: Tournament) -> None:
        saved, now = tournament.saved, self._calendar.now()
        if tournament.state != "waiting":
            return
        if saved.next_round_at is not None and saved.next_round_at <= now:
            self._start_unasked(tournament)
        elif saved.active_at + limits.TOURNAMENT_LIFE <= now:
            self._tournaments.end(tournament)
        else:
            self.set_alarm(tournament)

    def _start_unasked(self, tournament: Tournament, plan: Plan | None = None) -> None:
        """Start the round after a break. If it cannot start, it is left to the organiser."""
        plan = plan if plan and plan.fits(tournament) else None
        if tournament.saved.next_round_at is None:  # the organiser has started it, or held it
            return
        try:
            sizes = self.check_may_start(tournament, plan)
            if not tournament.followers:
                raise Refusal(Code.NOT_ALLOWED, "Nobody is connected.")
        except Refusal as refusal:
            log.info("%s: the next round did not start by itself. %s", tournament.code, refusal)
            tournament.saved.next_round_at = None
            self.set_alarm(tournament)
            self._tournaments.save(tournament)
        else:
            if plan:
                self.start(tournament, plan)
            else:
                self.plan(tournament, sizes, partial(self._start_unasked, tournament))


def _at_once(seating: Round) -> Generator[None, None, Round]:
    yield
    return seating
