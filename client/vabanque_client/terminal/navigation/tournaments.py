"""This module navigates between a server's tournaments, their lists and their tables."""

from collections.abc import Callable
from functools import partial

import attrs
from attrs import define, field

from vabanque_protocol.text import fold
from vabanque_protocol.wire.messages import TournamentList
from vabanque_protocol.wire.requests import (
    JoinTournament,
    ListTournaments,
    WatchTournament,
)

from ..arguments import code_and_password
from ..errors import UserError
from ..screens.base import Command
from ..screens.club.listing import Listing, PageLinks
from ..screens.lobby import LobbyScreen
from ..screens.tournament.drawing import verdict
from ..screens.tournament.form import NewTournament
from ..screens.tournament.listing import TournamentListing
from ..screens.tournament.screen import TournamentActions, TournamentScreen
from ..shell import Shell
from ..state.room import RoomState
from ..state.server import ServerState
from ..state.tournaments.tournament import TournamentState
from .questions import ask_password, confirm


@define(eq=False)
class TournamentNavigator:
    """This navigator listens to a server's `Tournaments`, and picks the screen to show."""

    _shell: Shell
    _lobby: Callable[[], None]
    _show_room: Callable[[RoomState], None]
    server: ServerState = field(init=False)  # set once it exists, since it needs this listener
    _ends_told: set[str] = field(factory=set, init=False)

    @property
    def shown(self) -> TournamentState | None:
        screen = self._shell.screen
        return screen.tournament if isinstance(screen, TournamentScreen) else None

    def commands(self) -> list[Command]:
        if self.server.solo:
            return []
        return [Command("tournaments [ended]", "lists open or ended tournaments", self.show_list)]

    def create(self, typed: str) -> None:
        self.server.tournaments.require()
        form = NewTournament(self.server.tournaments.enter, self._lobby)
        if typed:
            form.start(typed)
        else:
            self._shell.show(form)

    def show_list(self, typed: str) -> None:
        if fold(typed) not in ("", "open", "ended"):
            raise UserError("Type tournaments for the open ones, or tournaments ended.")
        ended, screen = fold(typed) == "ended", self._shell.screen
        beneath = screen.links.beneath if isinstance(screen, Listing) else screen
        commands = [
            Command("join CODE", "plays in it", partial(self._enter, JoinTournament)),
            Command("watch CODE", "shows it", partial(self._enter, WatchTournament)),
        ]
        links = PageLinks(partial(self._shell.show, beneath), beneath, commands)

        def received(reply: TournamentList) -> None:
            if self._shell.screen is screen:  # else a round has started meanwhile
                self._shell.show(TournamentListing(links, reply.tournaments, ended))

        self.server.tournaments.require()
        self.server.send(ListTournaments(ended), received)

    def show(self, tournament: TournamentState) -> None:
        shell = self._shell
        actions = TournamentActions(
            partial(self._to_lobby, tournament),
            self._show_room,
            shell.show_page,
            partial(confirm, shell),
        )
        shell.show(TournamentScreen(tournament, self.server, actions, shell.now, shell.unicode))

    def standings_of(self, room: RoomState) -> None:
        """Go from a table to its tournament. A mere watcher stops watching the table."""
        code = room.joined.tournament
        assert code
        if room.code in self.server.rooms and not room.seated and self.server.session.online:
            self.server.leave(room)
        if tournament := self.server.tournaments.followed.get(code):
            self._shell.clear_note()
            self.show(tournament)
        else:
            self._lobby()  # where a refusal leaves the player
            self.server.tournaments.enter(WatchTournament(code))

    def seated(self, room: RoomState) -> None:
        """Go to a table at which a tournament has seated the player, after any payout on show."""
        shown = self.server.rooms.get(self._shell.shown_room or "")
        if shown and shown.over and shown.lagging and shown.joined.tournament:
            shown.next_table = room
        else:
            self.go_to_table(room)

    def go_to_table(self, room: RoomState) -> None:
        """Show a tournament's table, and let go of the last."""
        for old in list(self.server.rooms.values()):
            is_done = old.over or not old.seated
            if is_done and old.joined.tournament == room.joined.tournament:
                self.server.leave(old)
        self._shell.clear()
        self._shell.say(f"This is your table in tournament {room.joined.tournament}.")
        self._show_room(room)

    def opened(self, tournament: TournamentState) -> None:
        self.server.people.drop_invitations(tournament.code)
        table = self.server.own_table(tournament.code)
        if tournament.ended:
            self._ends_told.add(tournament.code)
        if table and not table.over and self._shell.shown_room == table.code:
            return  # a round has started meanwhile, or the terminal has come back to its game
        self.show(tournament)

    def arrived(self, tournament: TournamentState) -> None:
        """Show a tournament of the player's own that came unasked, unless they are busy."""
        is_wanted = tournament.is_in or tournament.is_organiser
        if is_wanted and isinstance(self._shell.screen, LobbyScreen):
            self.show(tournament)

    def changed(self, tournament: TournamentState, news: list[str]) -> None:
        for sentence in news if self.shown is tournament else ():
            self._shell.echo(sentence)
        if tournament.ended and tournament.code not in self._ends_told:
            self._ends_told.add(tournament.code)
            room = self.server.rooms.get(self._shell.shown_room or "")
            if self.shown is not tournament and not (room and room.joined.tournament):
                self._shell.say(
                    f"{verdict(tournament)} In the lobby, type watch {tournament.code}."
                )

    def lost(self, tournament: TournamentState) -> None:
        if self.shown is tournament:
            self._lobby()

    def locked_out(self, request: JoinTournament | WatchTournament, message: str) -> None:
        def again(password: str) -> None:
            self.server.tournaments.enter(attrs.evolve(request, password=password))

        ask_password(self._shell, f"tournament {request.tournament}", message, again)

    def _enter(self, kind: type[JoinTournament] | type[WatchTournament], typed: str) -> None:
        self.server.tournaments.enter(kind(*code_and_password(typed, kind.type.split("_")[0])))

    def _to_lobby(self, tournament: TournamentState) -> None:
        if self.server.session.online and (tournament.ended or not tournament.is_mine):
            self.server.tournaments.stop_watching(tournament)
        self._lobby()
