"""This module navigates between the screens of one server: its lobby, rooms and their replays."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import attrs

from vabanque_protocol.games.record import BadRecord, Record, read_record
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.messages import RecordReply
from vabanque_protocol.wire.requests import Create, GetRecord, Join, Request, Watch

from ...net.session import Session
from ..errors import UserError
from ..records import save_record
from ..screens.base import Command
from ..screens.lobby import LobbyScreen
from ..screens.new_game import NewGame
from ..screens.people import own_ratings
from ..screens.qr_code import QrPage, page_line, reaches_phones
from ..screens.room.screen import RoomActions, RoomScreen
from ..settings import LEVELS, Profile
from ..shell import Shell
from ..state.people import IgnoreList
from ..state.recorded import RecordedGame
from ..state.room import RoomState
from ..state.server import ServerState
from ..styled_text import line
from .club import ClubNavigator
from .hints import give_hint
from .hosting import HostCommands
from .own_server import is_newcomer
from .people import PeopleCommands
from .questions import ask_password
from .recorded import RECORDED_SCREENS, RecordNavigator
from .tournaments import TournamentNavigator

_FOR_NEWCOMERS = "First time? Type rules, or learn on the start screen for a lesson."


class ServerNavigator:
    """This navigator listens to one server's `ServerState`, and picks the screen to show."""

    def __init__(
        self,
        session: Session,
        shell: Shell,
        profile: Profile,
        public_address: Address | None,
        leave: Callable[[], None],
        link: Callable[[str], None],
        invited_to: str | None = None,
        hosted: Path | None = None,
        first_game: str = "",
    ) -> None:
        """Set up the server's state and commands.

        `hosted` is the server's data folder, if this terminal hosts it. `first_game` holds the
        arguments of `create` for a solo game that starts at once; its level is not saved.
        """
        self._tournaments = TournamentNavigator(shell, self._lobby, self._show_room)
        self.server = self._tournaments.server = ServerState(
            session, shell, self, self._tournaments, public_address, IgnoreList(profile)
        )
        self._club = ClubNavigator(
            self.server, shell, self._replay, self._review, self._save, self._ended_games
        )
        self._people = PeopleCommands(self.server, shell, link)
        self._host = (
            HostCommands(hosted, self.server, shell, self._people.link, self._tournaments.show_list)
            if hosted
            else None
        )
        self._shell = shell
        self._profile = profile
        self._invited_to = invited_to
        self._first_game = first_game
        self._tip = _FOR_NEWCOMERS if is_newcomer(profile) else ""
        self._leave = leave
        self._welcomed = False
        self._lobby_screen: LobbyScreen | None = None
        self._recorded: RecordedGame | None = None  # the last one opened, with its reviews

    @property
    def playing(self) -> bool:
        return any(room.playing for room in self.server.rooms.values())

    def commands(self) -> list[Command]:
        """Return the commands that work on every screen of this server."""
        if isinstance(self._shell.screen, RECORDED_SCREENS) or not self._welcomed:
            return []
        commands = [*self._people.commands(), *self._club.commands(), *self._tournaments.commands()]
        if not self.server.solo:
            shows = "shows a QR code with which phones come here"
            commands.append(Command("qr", shows, lambda _: self._show_qr_code()))
        commands += self._host.commands() if self._host else []
        return list({command.word: command for command in commands}.values())

    def welcomed(self, rooms: list[str]) -> None:
        if self._welcomed:
            return
        self._welcomed = True
        if self._invited_to and self._invited_to not in rooms:
            self._lobby()  # where a refusal leaves the player
            self.server.follow_invitation(self._invited_to)
        elif rooms:
            self.server.expect(self._invited_to or rooms[-1])
            self._shell.say(
                "Your unfinished game was waiting. Type leave to give it up for a new one."
            )
        elif self.server.solo:
            self._new_game(self._first_game, remember=not self._first_game)
        else:
            self._lobby()

    def entered(self, room: RoomState, asked: bool) -> None:
        """Show a room if the player asked for it, or was already looking at it."""
        if asked or self._shell.shown_room == room.code:
            self._show_room(room)

    def seated(self, room: RoomState) -> None:
        self._tournaments.seated(room)

    def lost(self, room: RoomState) -> None:
        if self._shell.shown_room == room.code:
            self._lobby()

    def listed(self) -> None:
        if self._lobby_screen:
            self._lobby_screen.keep_cursor()

    def locked_out(self, request: Request, message: str) -> None:
        assert isinstance(request, Join | Watch | GetRecord)

        def again(password: str) -> None:
            self.server.send(attrs.evolve(request, password=password))

        ask_password(self._shell, f"room {request.room}", message, again)

    def _lobby(self) -> None:
        self._lobby_screen = LobbyScreen(
            self.server,
            self._new_game,
            self._tournaments.create,
            self._show_room,
            self._replay,
            self._show_chat,
            self._leave,
            self._tip,
            self._shell.unicode,
        )
        self._shell.show(self._lobby_screen)

    def _show_qr_code(self) -> None:
        shell, page, room = self._shell, self.server.page, self._shell.shown_room or ""
        if tournament := self._tournaments.shown:
            room = tournament.code
        elif shown := self.server.rooms.get(room):
            room = shown.joined.tournament or room  # where a latecomer can play
        if page is None:
            raise UserError("This server has no page for browsers, so there is no QR code.")
        if not reaches_phones(page):
            raise UserError(f"No phone can reach this server. {page_line(page, room)}")
        shell.page = QrPage(page.url(room), shell.unicode, lambda: shell.show(shell.screen))

    def _show_chat(self) -> None:
        said = list(self.server.people.log) or [line("Nothing has been said since you came.")]
        self._shell.show_page("Lobby chat", said, from_end=True)

    def _ended_games(self) -> None:
        if self._shell.screen is not self._lobby_screen:
            self._lobby()
        assert self._lobby_screen
        self._lobby_screen.list_ended()

    def _new_game(self, typed: str, remember: bool = True) -> None:
        level, ratings = self._profile.settings.level, partial(own_ratings, self.server)
        form = NewGame(
            self.server.solo,
            level,
            partial(self._create, remember),
            self._lobby,
            ratings,
            lambda: self.server.club.has_unrated,
            self.server.programs,
        )
        if typed:
            form.start(typed)
        else:
            self._shell.show(form)

    def _create(self, remember: bool, request: Create, bots: str | None) -> None:
        if bots is None:
            self.server.create(request, None)
        elif bots in LEVELS:
            self.server.create(
                request, LEVELS[self._profile.choose_level(bots) if remember else bots]
            )
        else:
            self.server.create(request, LEVELS[self._profile.settings.level], program=bots)

    def _show_room(self, room: RoomState) -> None:
        shell = self._shell
        actions = RoomActions(
            lobby=self._lobby,
            new_game=partial(self._new_game, ""),
            review=partial(self._review, room.code),
            replay=partial(self._replay, room.code),
            save=partial(self._save, room.code),
            show_log=lambda: shell.show_page("Log", list(room.log), from_end=True),
            hint=lambda: shell.spawn(partial(give_hint, room, shell.say)),
            level=self._profile.choose_level,
            standings=partial(self._tournaments.standings_of, room),
            go_to_table=self._tournaments.go_to_table,
            is_covered=lambda: shell.page is not None,
        )
        shell.show(RoomScreen(room, self.server, actions, shell.now, self._tip, shell.unicode))

    def _replay(self, code: str) -> None:
        self._open(code, RecordNavigator.replay)

    def _review(self, code: str, typed: str) -> None:
        self._open(code, lambda navigator: navigator.review(typed))

    def _open(self, code: str, show: Callable[[RecordNavigator], None]) -> None:
        """Fetch an ended game's record, and pass its navigator to `show`."""
        shell, room = self._shell, self.server.rooms.get(code)
        back = partial(shell.show, shell.screen)

        def received(record: Record) -> None:
            if self._recorded is None or self._recorded.record != record:
                seat = room.roster.me if room else None
                self._recorded = RecordedGame(record, self.server.name, seat)
            show(RecordNavigator(self._recorded, shell, self._profile.choose_level, back))

        self._with_record(code, received)

    def _save(self, code: str, typed: str) -> None:
        self._with_record(code, partial(self._write, typed, code))

    def _write(self, typed: str, code: str, record: Record) -> None:
        path = save_record(record, typed, code)
        quoted = path if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'
        self._shell.say(f"Saved. Open it with: vabanque --replay {quoted}")

    def _with_record(self, code: str, use: Callable[[Record], None]) -> None:
        def received(reply: RecordReply) -> None:
            try:
                self._shell.attempt(lambda: use(read_record(reply.record)))
            except BadRecord as error:
                self._shell.say(f"That game cannot be replayed: {error}", problem=True)

        self.server.fetch_record(code, received)
