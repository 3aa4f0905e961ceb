"""This module navigates between the club's screens: standings, history and players."""

from collections.abc import Callable
from functools import partial

from attrs import define, evolve, field

from vabanque_protocol.text import fold, isolate, listing, quote
from vabanque_protocol.wire.messages import HistoryReply, PlayerReply, StandingsReply
from vabanque_protocol.wire.requests import GetPlayer, History

from ..arguments import typed_name, typed_room
from ..boards import BOARDS
from ..errors import UserError, unknown_name
from ..screens.base import Command
from ..screens.club import history, standings
from ..screens.club.listing import Listing, PageLinks
from ..screens.club.player import PlayerScreen
from ..screens.lobby import LobbyScreen
from ..settings import LEVELS
from ..shell import Shell
from ..state.server import ServerState
from ..state.standings import StandingsTable

_ALL, _LADDER = History(ladder=False), History(ladder=True)


@define(eq=False)
class ClubNavigator:
    """This navigator opens the club's screens. It requests each page, and shows the reply."""

    _server: ServerState
    _shell: Shell
    _replay: Callable[[str], None]
    _review: Callable[[str, str], None]
    _save: Callable[[str, str], None]
    _list_ended: Callable[[], None]
    _game: str | None = field(default=None, init=False)
    _program: bool | None = field(default=None, init=False)  # of the standings on show

    def commands(self) -> list[Command]:
        screen = self._shell.screen
        in_lobby = isinstance(screen, LobbyScreen)
        review = Command(
            "review CODE", "reviews an ended game; a name may follow", self._review_listed
        )
        return [
            Command(
                "history",
                "lists your ended games; or history all, history ladder, history NAME",
                self._history,
                in_toolbar=in_lobby,
            ),
            Command(
                "standings",
                "shows the ratings; a game, a season, people or programs may follow",
                self._standings,
                in_toolbar=in_lobby and self._server.club.exists,
            ),
            Command("player [NAME]", "shows your page, or another's", self._player),
            *self._commands_beneath(),
            *([review] if in_lobby or isinstance(screen, history.GameListing) else []),
        ]

    def _review_listed(self, typed: str) -> None:
        screen, (code, _, seat) = self._shell.screen, typed.partition(" ")
        if not code and isinstance(screen, history.GameListing):
            code = screen.chosen()
        if not code:
            raise UserError("Give the game's code too; history lists them. Such as: review KXQP")
        self._review(typed_room(code), seat.strip())

    def _commands_beneath(self) -> list[Command]:
        """Return the commands of the lobby or room under a page. Each goes back there first."""
        if not isinstance(page := self._shell.screen, Listing):
            return []
        beneath = page.links.beneath

        def run(command: Command, typed: str) -> None:
            self._shell.show(beneath)
            command.run(typed)

        commands = beneath.commands()
        if isinstance(beneath, LobbyScreen):
            commands.append(Command("lobby", "goes back to the lobby", lambda _: None))
        return [Command(c.usage, c.help, partial(run, c)) for c in commands]

    def _standings(self, typed: str) -> None:
        self._server.club.require()
        game, season = self._shell.screen.game or self._game, None
        is_on_show = isinstance(self._shell.screen, standings.StandingsScreen)
        program = self._program if is_on_show else None
        for word in fold(typed).split():
            if word in BOARDS:
                game = word
            elif word in standings.KINDS:
                program = standings.KINDS[word]
            elif word.isdecimal() and len(word) < 10:
                season = int(word)
            elif word != "season":
                raise unknown_name(
                    word,
                    [*BOARDS, "season", *standings.KINDS],
                    f"{quote(word)} is no game or season. Type standings, then {listing(BOARDS)}, "
                    "and for an earlier season its number. Add people or programs for those alone.",
                )
        if program is not None:
            self._server.programs.require()
        self._program = program
        tables = [StandingsTable(name, season, program) for name in ([game] if game else BOARDS)]
        self._show_standings(0, *tables)

    def _show_standings(self, start: int, table: StandingsTable, *others: StandingsTable) -> None:
        """Read and show a page. An empty table gives way to the next, for a one-game club."""
        if request := table.next_request(start + standings.PAGE):

            def received(reply: StandingsReply) -> None:
                table.add(request, reply)
                self._show_standings(start, table, *others)

            self._server.send(request, received)
        elif others and not table.total:
            self._show_standings(start, *others)
        else:
            self._show_standings_page(start, table)

    def _show_standings_page(self, start: int, table: StandingsTable) -> None:
        self._game = table.game if table.total else self._game

        def page(at: int) -> Callable[[], None] | None:
            return self._action(self._show_standings, at, table) if 0 <= at < table.total else None

        links = self._links(standings.StandingsScreen)
        links = evolve(
            links, previous=page(start - standings.PAGE), next=page(start + standings.PAGE)
        )
        server = self._server
        has_kinds = server.programs.exist and not server.solo
        self._shell.show(standings.StandingsScreen(links, table, start, server.name, has_kinds))

    def _history(self, typed: str) -> None:
        if not self._server.club.exists:
            self._list_ended()
        elif not typed:
            self._server.send(History(self._server.name), self._show_own_or_all)
        elif fold(typed) == "ladder":
            self._server.programs.require()
            self._ask_history(_LADDER, [])
        elif fold(typed) in ("all", "mine"):
            self._ask_history(_ALL if fold(typed) == "all" else History(self._server.name), [])
        else:
            self._ask_history(History(typed_name(typed, "history")), [])

    def _show_own_or_all(self, reply: HistoryReply) -> None:
        if reply.games:
            self._show_history(History(self._server.name), [], reply)
        else:
            self._ask_history(_ALL, [])

    def _ask_history(self, which: History, trail: list[str]) -> None:
        """Request a page of games. `trail` holds the last game of each earlier page."""
        request = evolve(which, before=trail[-1] if trail else None)
        self._server.send(request, partial(self._show_history, which, trail))

    def _show_history(self, which: History, trail: list[str], reply: HistoryReply) -> None:
        games, links = reply.games[: history.PAGE], self._links(history.HistoryScreen)
        switches = [
            Command("mine", "lists your games", lambda _: self._history("mine")),
            Command("all", "lists everyone's games", lambda _: self._history("all")),
            Command(
                "ladder", "lists the games among standing bots", lambda _: self._history("ladder")
            ),
        ]
        links = evolve(links, commands=switches)
        if trail:
            links = evolve(links, previous=self._action(self._ask_history, which, trail[:-1]))
        if games and (reply.more or len(reply.games) > len(games)):
            links = evolve(
                links, next=self._action(self._ask_history, which, [*trail, games[-1].room])
            )
        screen = history.HistoryScreen(links, games, self._replay, self._save)
        if which.ladder:
            screen.whose = "the bots' ladder"
        elif name := which.name:
            screen.whose = "your games" if name == self._server.name else f"{isolate(name)}'s games"
        self._shell.show(screen)

    def _player(self, typed: str) -> None:
        self._server.club.require()
        if self._server.solo and fold(typed) != fold(self._server.name):
            typed = LEVELS.get(fold(typed), typed)
        name = typed_name(typed, "player") if typed else self._server.name
        self._server.send(GetPlayer(name), self._show_player)

    def _show_player(self, reply: PlayerReply) -> None:
        is_me, links = reply.name == self._server.name and not reply.bot, self._links(PlayerScreen)
        self._shell.show(PlayerScreen(links, reply.games, self._replay, self._save, reply, is_me))

    def _action(self, run: Callable[..., None], *arguments: object) -> Callable[[], None]:
        """Wrap a call for an arrow key's handler, which does not catch `UserError` itself."""

        def attempt() -> None:
            self._shell.attempt(partial(run, *arguments))

        return attempt

    def _links(self, kind: type[Listing]) -> PageLinks:
        """Build a new page's links. It replaces a page of its kind, so one `back` leaves all."""
        screen, show = self._shell.screen, self._shell.show
        beneath = screen.links.beneath if isinstance(screen, Listing) else screen
        back = screen.links.back if isinstance(screen, kind) else partial(show, screen)
        return PageLinks(back, beneath)
