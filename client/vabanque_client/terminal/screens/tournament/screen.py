"""This module shows one tournament, from when its players gather to its winners."""

from collections.abc import Callable
from typing import NamedTuple

from vabanque_protocol.text import counted, isolate
from vabanque_protocol.wire.requests import Invite, JoinTournament, LeaveTournament, Watch

from ...arguments import typed_name, typed_room
from ...boards import BOARDS, title_of
from ...durations import format_countdown
from ...errors import UserError
from ...state.people import name_key
from ...state.programs import Place
from ...state.room import RoomState
from ...state.server import ServerState
from ...state.tournaments.tournament import TournamentState
from ...styled_text import Line, indented, line, paragraphs, read_aloud
from ..base import Command, Screen, find_command
from ..people import programs_line
from . import drawing
from .organiser import Confirm, OrganiserCommands, typed_table

_HELP = [
    (
        "Points",
        "A game gives 120 points for beating all rivals, and an even share for each that you beat. "
        "A tie counts half. Whoever leaves a game or never comes to it scores 0, and sits out "
        "until they join again.",
    ),
    ("Ties", "More wins come first, then rivals with more points on average, and then the lot."),
]


class TournamentActions(NamedTuple):
    """These callbacks let a tournament's screen reach the rest of the terminal."""

    lobby: Callable[[], None]
    show_room: Callable[[RoomState], None]
    show_page: Callable[[str, list[Line]], None]
    confirm: Confirm


class TournamentScreen(Screen):
    """This screen shows a tournament from its `TournamentState`, and says what to do next."""

    def __init__(
        self,
        tournament: TournamentState,
        server: ServerState,
        actions: TournamentActions,
        now: Callable[[], float],
        unicode: bool,
    ) -> None:
        self.tournament = tournament
        self.game = tournament.info.game if tournament.info.game in BOARDS else None
        self._server = server
        self._actions = actions
        self._now = now
        self._unicode = unicode
        self._organiser = OrganiserCommands(tournament, server, actions.confirm, now)
        self._status_shown = ""

    def title(self) -> str:
        tournament, info = self.tournament, self.tournament.info
        stage = f"round {info.round} of {info.rounds}"
        if info.state != "playing":
            stage = "ended" if tournament.ended else f"after {stage}" if info.round else "waiting"
        return f"{tournament.title} · code {tournament.code} · {title_of(info.game)} · {stage}"

    def corner(self) -> str:
        if not self._server.session.online:
            return "CONNECTION LOST"
        if self.tournament.is_organiser:
            return "organiser"
        return "" if self.tournament.own_row else "watching"

    def draw(self, width: int, height: int) -> list[Line]:
        tournament, offer = self.tournament, self._programs_line(width)
        if self._is_gathering:
            return drawing.gathering(tournament, self._server, offer, width, height, self._unicode)
        top = [[], *(line("  ") + row for row in paragraphs([self._status()], width - 4, "turn"))]
        if not tournament.info.round:
            return top
        foot = [
            [],
            *indented(tournament.declines + self._for_latecomers() + [offer] * bool(offer), width),
        ] * tournament.has_round_to_come
        space = height - len(top) - len(foot) - 1
        return [*top, [], *drawing.overview(tournament, width, space), *foot]

    def describe(self) -> list[str]:
        if self._is_gathering:
            offer = self._programs_line(400)
            return read_aloud(
                drawing.gathering(self.tournament, self._server, offer, 400, 400, False)
            )
        return [self._status(), *read_aloud(drawing.in_words(self.tournament))]

    def content_key(self) -> object:
        tournament, info = self.tournament, self.tournament.info
        stage = info.state, info.round, info.rounds, info.paused, tournament.is_break_held
        return tournament, stage, tournament.is_in, tournament.is_removed, tournament.is_organiser

    def prompt(self) -> Line:
        if not self._server.session.online:
            return line("Waiting for the server. Your place and your points are kept.")
        if (table := self._own_table) and not table.over:
            return line("Your turn. " * bool(table.turn), "turn") + line("Type table to play on.")
        return line(self._advice())

    def commands(self) -> list[Command]:
        return [command for works, command, _ in self._offers() if works]

    def completions(self) -> list[str]:
        info = self.tournament.info
        words = ("remove", "give") if self.tournament.is_organiser else ()
        named = [f"{word} {row.name}" for word in words for row in info.standings]
        named += [f"invite {row.name}" for row in self._server.programs.rows]
        return named + [f"watch {number + 1}" for number in range(len(info.tables))]

    def help(self) -> list[tuple[str, str]]:
        return [("This tournament", drawing.about(self.tournament.info)), *_HELP]

    @property
    def programs_for(self) -> Place | None:
        tournament = self.tournament
        is_open = tournament.is_organiser and tournament.has_round_to_come
        return Place(tournament.info.game, tournament=tournament.code) if is_open else None

    def set_shown(self, shown: bool) -> None:
        if shown:
            self._poll_programs()

    def tick(self) -> bool:
        self._poll_programs()
        if self.tournament.next_round_at is None:
            return False
        shown, self._status_shown = self._status_shown, self._status()
        return shown != self._status_shown

    def handle_text(self, typed: str) -> None:
        when = {command: when for _, command, when in self._offers()}
        if found := find_command(list(when), typed):
            raise UserError(f"{found[0].word} works {when[found[0]]}. Type help for what does now.")
        super().handle_text(typed)

    @property
    def _is_gathering(self) -> bool:
        return not (self.tournament.info.round or self.tournament.ended)

    @property
    def _own_table(self) -> RoomState | None:
        return self._server.own_table(self.tournament.code)

    def _programs_line(self, width: int) -> str:
        place = self.programs_for
        return programs_line(self._server.programs.at(place), "invite NAME", width) if place else ""

    def _poll_programs(self) -> None:
        if place := self.programs_for:
            self._server.programs.poll(place, self._now(), len(self.tournament.playing_next))

    def _status(self) -> str:
        tournament, info = self.tournament, self.tournament.info
        if tournament.ended:
            return drawing.verdict(tournament)
        if info.paused:
            return f"Round {info.round} is paused."
        if info.state == "playing":
            left = sum(table.points is None for table in info.tables)
            return f"Round {info.round} waits for {counted(left, 'table')}."
        is_final = info.final and info.round + 1 == info.rounds
        coming = (
            "The final, which is seated by standing," if is_final else f"Round {info.round + 1}"
        )
        if tournament.next_round_at is not None:
            return f"{coming} starts in {format_countdown(tournament.next_round_at - self._now())}."
        return f"{coming} is next." + " The break's clock is stopped." * tournament.is_break_held

    def _for_latecomers(self) -> list[str]:
        page, code = self._server.page, self.tournament.code
        return [f"Latecomers type join {code}" + (f", or open {page.url(code)}" if page else ".")]

    def _advice(self) -> str:
        tournament, info = self.tournament, self.tournament.info
        if tournament.ended:
            look = "watch TABLE to look at a game, or " * bool(info.tables)
            return f"Type {look}lobby to go back."
        join = ""
        if tournament.is_removed:
            join = f"{isolate(info.organiser)} has removed you, but you can watch."
        elif tournament.has_round_to_come and not tournament.is_in:
            join = "You sit out. Type join to play again." if tournament.own_row else ""
            join = join or f"Type join to play{' too' * tournament.is_organiser}."
        if info.state == "playing":
            advice = "Type watch TABLE to look on."
            if tournament.is_organiser:
                advice = (
                    "Type resume to go on." if info.paused else f"{advice} Or pause, bots TABLE."
                )
        elif tournament.is_organiser:
            advice = f"Type start to begin round {info.round + 1}."
        elif tournament.is_in:
            starter = f"{isolate(info.organiser)} starts the round. " * (not info.ms_left)
            advice = f"{starter}Your table will open here by itself."
        else:
            advice = ""
        return f"{advice} {join}".strip()

    def _offers(self) -> list[tuple[object, Command, str]]:
        """List each command with whether it is available now, and when it is."""
        tournament, table, actions = self.tournament, self._own_table, self._actions
        is_organiser, to_come = tournament.is_organiser, tournament.has_round_to_come
        join = Command("join", "plays from the next round on", self._join, in_toolbar=True)
        leave = Command("leave", "sits out from the next round; your points stay", self._leave)
        own = Command("table", "goes to your table", self._to_table, in_toolbar=True)
        watch = Command("watch [TABLE]", "looks on at a table, by number or name", self._watch)
        invite = Command("invite NAME", "asks someone who is on", self._invite, in_toolbar=True)
        screen = Command(
            "screen", "gives the big screen's address", self._screen, None, is_organiser
        )
        standings = Command("standings", "lists all players and tables", self._standings)
        lobby = Command(
            "lobby", "goes to the lobby; you stay in", lambda _: actions.lobby(), "escape"
        )
        may_join = to_come and not (tournament.is_in or tournament.is_removed)
        join_when = "if you are not in, and a round is to come"
        if tournament.is_removed:
            join_when = "no longer, since the organiser has removed you"
        return [
            *(
                (works and is_organiser, command, when if is_organiser else "for the organiser")
                for works, command, when in self._organiser.offers()
            ),
            (may_join, join, join_when),
            (to_come and tournament.is_in, leave, "if you are in, and a round is to come"),
            (table, own, "once you have a seat"),
            (tournament.info.tables, watch, "once a round has started"),
            (True, standings, ""),
            (True, screen, ""),
            (to_come and tournament.is_mine, invite, "for those in it, while a round is to come"),
            (True, lobby, ""),
            (True, Command("back", "does the same", lambda _: actions.lobby()), ""),
        ]

    def _join(self, typed: str) -> None:
        if typed_room(typed) not in ("", self.tournament.code):
            raise UserError(
                "Type join alone for this tournament. For another code, type lobby first."
            )
        self._server.tournaments.enter(
            JoinTournament(self.tournament.code, self.tournament.password)
        )

    def _leave(self, _: str) -> None:
        done = "You sit out from the next round, and your points stay."
        self._server.send_and_say(LeaveTournament(self.tournament.code), done)

    def _to_table(self, _: str) -> None:
        assert self._own_table
        self._actions.show_room(self._own_table)

    def _watch(self, typed: str) -> None:
        _, table = typed_table(self.tournament, typed, "watch")
        if room := self._server.rooms.get(table.room):
            self._actions.show_room(room)
        else:
            self._server.send(Watch(table.room, self.tournament.password))

    def _invite(self, typed: str) -> None:
        name = typed_name(typed, "invite")
        if name_key(name) == name_key(self._server.name):
            raise UserError("You are here already. Type who for the others.")
        request = Invite(name, tournament=self.tournament.code)
        program = self._server.programs.find(name)
        done = f"{isolate(program.name)} is in." if program else f"{isolate(name)} is invited."
        self._server.send_and_say(request, done)

    def _standings(self, _: str) -> None:
        self._actions.show_page(
            f"{self.tournament.title} · standings", drawing.in_words(self.tournament)
        )

    def _screen(self, _: str) -> None:
        if self._server.page is None:
            raise UserError("This server has no page for browsers, so there is no big screen.")
        text = [
            [],
            line("Open this in a browser on a projector or a TV:"),
            line(f"  {self._server.page.url(f'screen/{self.tournament.code}')}", "strong"),
        ]
        self._actions.show_page("The big screen", text)
