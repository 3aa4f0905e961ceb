"""This module tracks a server's tournaments: the open ones, and those that the player follows."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import trio
from attrs import Factory, define

from vabanque_protocol.errors import Code
from vabanque_protocol.wire.messages import Error, TournamentInfo, TournamentSummary
from vabanque_protocol.wire.requests import (
    CreateTournament,
    Join,
    JoinTournament,
    ListTournaments,
    Request,
    Watch,
    WatchTournament,
)

from ...errors import UserError
from .tournament import TournamentState, changes

NO_TOURNAMENTS = (
    "This server is of an older release, which has no tournaments. Its host can upgrade it."
)

Entry = CreateTournament | JoinTournament | WatchTournament


class TournamentListener(Protocol):
    """`Tournaments` uses these callbacks to tell a navigator what has happened."""

    def opened(self, tournament: TournamentState) -> None: ...
    def arrived(self, tournament: TournamentState) -> None: ...
    def changed(self, tournament: TournamentState, news: list[str]) -> None: ...
    def lost(self, tournament: TournamentState) -> None: ...
    def locked_out(self, request: JoinTournament | WatchTournament, message: str) -> None: ...


@define(eq=False)
class Tournaments:
    """This class sends the requests that enter a tournament, and applies what comes back."""

    _send: Callable[[Request, Callable[[Any], None] | None], None]
    _say: Callable[[str, bool], None]
    _listener: TournamentListener
    exist: bool = False  # on this server
    listed: list[TournamentSummary] = Factory(list)
    followed: dict[str, TournamentState] = Factory(dict)
    _own_name: str = ""
    _no_such_room: dict[str, str] = Factory(dict)  # refusals, while a code is tried as ours
    _is_creating: bool = False

    def require(self) -> None:
        if not self.exist:
            raise UserError(NO_TOURNAMENTS)

    def connected(self, own_name: str) -> None:
        """Subscribe to the list on each new connection, which may reach an upgraded server."""
        self.exist, self._own_name, self._is_creating = True, own_name, False
        self._send(ListTournaments(watch=True), None)

    def knows(self, code: str) -> bool:
        return code in self.followed or any(each.tournament == code for each in self.listed)

    def enter(self, request: Entry) -> None:
        """Send a request whose reply is a tournament to show, or raise `UserError`."""
        self.require()
        is_creation = isinstance(request, CreateTournament)
        if not (is_creation and self._is_creating):  # else Enter was pressed twice
            self._send(request, partial(self._entered, request))
            self._is_creating |= is_creation

    def stop_watching(self, tournament: TournamentState) -> None:
        if not tournament.ended:
            self._send(WatchTournament(tournament.code, on=False), None)
        self.followed.pop(tournament.code, None)

    def forget_all(self) -> None:
        while self.followed:
            self._listener.lost(self.followed.popitem()[1])

    def apply(self, info: TournamentInfo) -> None:
        """Apply a push. A player's own tournaments come unasked, as after a restart."""
        if tournament := self.followed.get(info.tournament):
            news = list(changes(tournament.info, info))
            tournament.apply(info, self._own_name, trio.current_time())
            self._listener.changed(tournament, news)
            return
        tournament = TournamentState(info, self._own_name, trio.current_time())
        if tournament.is_mine:
            self.followed[tournament.code] = tournament
            self._listener.arrived(tournament)

    def try_as_tournament(self, request: Join | Watch, error: Error) -> None:
        """Try a code that no room has, since rooms and tournaments share their codes."""
        self._no_such_room = {request.room: error.message}
        kind = JoinTournament if isinstance(request, Join) else WatchTournament
        self.enter(kind(request.room, request.password))

    def refused(self, request: Entry | ListTournaments, error: Error) -> None:
        message = error.message.replace("`", "")
        self._is_creating &= not isinstance(request, CreateTournament)
        match request, error.code:
            case ListTournaments(watch=True), Code.UNKNOWN_TYPE:
                self.exist, self.listed = False, []
                return
            case _, Code.UNKNOWN_TYPE:
                message = NO_TOURNAMENTS
            case JoinTournament() | WatchTournament(), Code.BAD_PASSWORD:
                self._listener.locked_out(request, message)
                return
            case JoinTournament() | WatchTournament(), Code.NO_SUCH_TOURNAMENT:
                message = self._no_such_room.pop(request.tournament, message)
                if tournament := self.followed.pop(request.tournament, None):
                    message = f"The server no longer has tournament {tournament.code}."
                    self._listener.lost(tournament)
            case JoinTournament(), Code.NOT_ALLOWED | Code.ROOM_FULL:
                self.enter(WatchTournament(request.tournament, request.password))
        self._say(message, True)

    def _entered(self, request: Entry, info: TournamentInfo) -> None:
        self._is_creating &= not isinstance(request, CreateTournament)
        current = info, self._own_name, trio.current_time()
        tournament = self.followed.setdefault(info.tournament, TournamentState(*current))
        tournament.apply(*current)
        tournament.password = request.password or tournament.password
        self._listener.opened(tournament)
