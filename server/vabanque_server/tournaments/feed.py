"""This module tells clients of the tournaments that they follow, and of the list of all."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from attrs import Factory, define

from vabanque_protocol import limits
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import TournamentInfo, TournamentList, TournamentRow

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.players import Players
from ..clients.scheduler import Scheduler
from ..clock import Clock
from ..rate_limit import Limiter
from ..rooms.lobby import Lobby
from ..storage.calendar import Calendar
from .standings import standings
from .tournament import Tournament

_SENT_AT_ONCE = 20  # a push of 300 standings is long
_ROWS_A_SECOND = 20  # so that a late push to 300 entrants waits 15 seconds


@define(eq=False)
class TournamentFeed:
    """The feed builds the `tournament` push. Changes that come fast are told together."""

    _unfinished: dict[str, Tournament]
    _players: Players
    _lobby: Lobby
    _clock: Clock
    _calendar: Calendar
    _outbox: Outbox
    _scheduler: Scheduler
    _limiter: Limiter
    _comings: Limiter  # by player
    _list_watchers: set[Client] = Factory(set)
    _listed: TournamentList | None = None
    _is_list_due: bool = False

    def info(self, tournament: Tournament) -> TournamentInfo:
        saved, rows = tournament.saved, []
        removed, declines = set(saved.removed), tournament.declines()
        for place, total in enumerate(standings(saved), 1):
            entrant = saved.entrants[total.entrant]
            is_away = saved.ended is None and entrant.player not in self._players.online
            row = TournamentRow(
                *(entrant.name, total.points, total.games, place, total.wins),
                out=entrant.is_out or None,
                away=is_away or None,
                program=entrant.is_program or None,
                removed=entrant.player in removed or None,
                declines=declines.get(total.entrant),
            )
            rows.append(row)
        due = saved.next_round_at
        return TournamentInfo(
            tournament=tournament.code,
            game=saved.game,
            rounds=saved.rounds,
            state=tournament.state,
            round=tournament.round,
            tables=list(map(tournament.table_info, tournament.tables)),
            standings=rows,
            players=saved.players,
            final=saved.final,
            options=saved.options,
            turn_ms=saved.turn_ms,
            break_ms=saved.break_ms,
            rated=saved.rated,
            locked=saved.lock is not None,
            organiser=saved.organiser_name,
            paused=self.is_paused(tournament),
            name=saved.title,
            ms_left=None if due is None else max(0, math.ceil(1000 * (due - self._calendar.now()))),
        )

    def is_paused(self, tournament: Tournament) -> bool:
        rooms = (self._lobby.rooms.get(table.room) for table in tournament.unfinished_tables())
        return any(room and room.timeouts.pause for room in rooms)

    def send_list(self, client: Client, request_id: RequestId | None) -> None:
        self._outbox.send(client, self._list().encode(request_id))

    def add_list_watcher(self, client: Client) -> None:
        self._list_watchers.add(client)
        self._listed = None  # which may not be the list that this one has

    def remove_list_watcher(self, client: Client) -> None:
        self._list_watchers.discard(client)

    def note_change(self, tournament: Tournament) -> None:
        later = self._clock.now() + limits.LOBBY_INTERVAL
        if not tournament.is_push_due:
            tournament.is_push_due = True
            publish, address = partial(self._publish, tournament), tournament.saved.address
            if self._limiter.spend(tournament.code):
                self._scheduler.defer(address, publish)
            else:
                self._clock.call_at(later, publish, address)
        if self._list_watchers and not self._is_list_due:
            self._is_list_due = True
            self._clock.call_at(later, self._publish_list)

    def note_coming_or_going(
        self, tournament: Tournament, player: str, newcomer: Client | None = None
    ) -> None:
        """Tell of a player who comes or goes. If they do so all the time, the others hear late."""
        if self._comings.spend((tournament.code, player)):
            self.note_change(tournament)
            return
        if newcomer:
            self._send([newcomer], self.info(tournament).encode())
        if tournament.late_push is None:
            wait = max(limits.LOBBY_INTERVAL, len(tournament.saved.entrants) / _ROWS_A_SECOND)
            tell = partial(self._tell_late, tournament)
            tournament.late_push = self._clock.call_at(self._clock.now() + wait, tell)

    def _tell_late(self, tournament: Tournament) -> None:
        tournament.late_push = None
        if tournament.state != "ended":
            self.note_change(tournament)

    def _list(self) -> TournamentList:
        newest = itertools.islice(reversed(self._unfinished.values()), limits.TOURNAMENTS_LISTED)
        return TournamentList([tournament.summary() for tournament in newest])

    def _publish(self, tournament: Tournament) -> None:
        tournament.is_push_due = False
        if tournament.followers:
            self._send(tournament.followers, self.info(tournament).encode())

    def _publish_list(self) -> None:
        before, self._listed, self._is_list_due = self._listed, self._list(), False
        if self._listed != before:
            self._send(self._list_watchers, self._listed.encode())

    def _send(self, clients: Iterable[Client], data: bytes) -> None:
        """Send a push at each receiver's cost. So it also goes before their next reply."""
        by_address: defaultdict[str | None, list[Client]] = defaultdict(list)
        for client in clients:
            by_address[client.address].append(client)
        for address, there in by_address.items():
            for start in range(0, len(there), _SENT_AT_ONCE):
                some = there[start : start + _SENT_AT_ONCE]
                self._scheduler.defer(address, partial(self._outbox.send_to_all, some, data))
