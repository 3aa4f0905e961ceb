"""This module has the commands that run a room's table: bots, rated or not, pauses, stand-ins."""

from collections.abc import Callable

from attrs import define

from vabanque_protocol import cli_args
from vabanque_protocol.text import fold, isolate, listing
from vabanque_protocol.wire.messages import SeatInfo
from vabanque_protocol.wire.requests import Invite, Pause, PauseTournament, SetRated, StandIn

from ...errors import UserError, unknown_name
from ...settings import LEVELS
from ...state.club import NO_CLUB, NO_UNRATED
from ...state.programs import Place
from ...state.room import RoomState, is_asleep, rated_word
from ...state.server import ServerState
from ..base import Command


@define(eq=False)
class TableCommands:
    """These are the commands `bots`, `bot`, `rated`, `unrated`, `pause`, `resume` and `standin`."""

    _room: RoomState
    _server: ServerState
    _level: Callable[[str], str]

    @property
    def may_add_bots(self) -> bool:
        room = self._room
        any_player_may = not (room.starter or room.awaits_starter)
        return self._is_waiting and bool(room.joined.creator or (room.seated and any_player_may))

    @property
    def programs_for(self) -> Place | None:
        return Place(self._room.joined.game, self._room.code) if self.may_add_bots else None

    @property
    def sleeper(self) -> SeatInfo | None:
        """The seat whose sleeping browser holds up the table, if this player may ask for a bot."""
        room = self._room
        if (
            not room.latest
            or room.over
            or room.paused_by
            or not (room.seated or room.joined.creator)
        ):
            return None
        movers = (room.seats[number] for number in room.latest.to_move)
        return next((seat for seat in movers if is_asleep(seat) and not seat.bot), None)

    def who_decides(self) -> str:
        """Return a sentence that names the creator, if bots are their choice alone."""
        room = self._room
        if room.joined.creator or not (room.starter and self._is_waiting):
            return ""
        return f"{isolate(room.starter)} decides when bots fill the table."

    def offers(self) -> list[tuple[object, Command]]:
        """Pair each command with whether it is available now."""
        room = self._room
        is_current = room.rated is not None  # an older server has neither choice nor pause
        has_company = any(s.name and not s.bot and s.seat != room.roster.me for s in room.seats)
        may_rate = is_current and self._is_waiting and room.joined.creator and not has_company
        may_pause = is_current and room.playing
        if room.joined.tournament:
            may_pause = self._is_organiser and not room.over
        # One key must not give away a seat that is held for someone.
        fill_key = None if any(seat.held_for for seat in room.seats) else "c-f"
        fill = Command("bots [LEVEL]", "fills the seats with bots", self._fill, fill_key)
        add = Command("bot [LEVEL]", f"adds one bot: {listing(self._kinds())}", self._add_bot)
        stops = "stops all tables" if room.joined.tournament else "stops the clock and the bots"
        pause = Command("pause", stops, lambda _: self._pause(True))
        resume = Command("resume", "ends the pause", lambda _: self._pause(False), in_toolbar=True)
        stands_in = "has a bot play for someone asleep, until they are back"
        return [
            (self.sleeper, Command("standin", stands_in, self._stand_in, in_toolbar=True)),
            (self.may_add_bots, fill),
            (self.may_add_bots, add),
            (may_rate, self._rated_command(True, "has the game count for the ratings")),
            (may_rate, self._rated_command(False, "has the game change no rating")),
            (may_pause and not room.paused_by, pause),
            (may_pause and room.paused_by, resume),
        ]

    def why_not(self, word: str) -> str:
        """Return why one of these commands is unavailable, if the room has a particular cause."""
        room = self._room
        if word in ("bot", "bots"):
            return self.who_decides()
        if room.joined.tournament and word in ("pause", "resume") and not self._is_organiser:
            return "In a tournament, only its organiser pauses the tables."
        if room.joined.tournament and word in ("rematch", "invite", "kick", "bot", "bots"):
            return f"A tournament's table has no {word}. Type standings for the tournament."
        if room.rated is None and word in ("rated", "unrated"):
            return NO_UNRATED
        if room.rated is None and word in ("pause", "resume"):
            return NO_CLUB
        return room.pause_line() if word == "pause" else ""

    @property
    def _is_waiting(self) -> bool:
        return not (self._room.latest or self._room.over or self._room.joined.tournament)

    @property
    def _is_organiser(self) -> bool:
        tournament = self._server.tournaments.followed.get(self._room.joined.tournament or "")
        return tournament is not None and tournament.is_organiser

    def _rated_command(self, rated: bool, help: str) -> Command:
        def run(typed: str) -> None:
            agrees = cli_args.option(f"rated={typed.lstrip('= ') or 'yes'}")[1]
            if type(agrees) is not bool:
                raise UserError("Type rated or unrated.")
            if (wanted := rated == agrees) == self._room.rated:
                raise UserError(f"The game is {rated_word(wanted)} already.")
            self._server.send(SetRated(self._room.code, wanted))

        return Command(rated_word(rated), help, run, in_toolbar=rated != self._room.rated)

    def _stand_in(self, _: str) -> None:
        assert self.sleeper
        self._server.send(StandIn(self._room.code, self.sleeper.seat))

    def _pause(self, on: bool) -> None:
        tournament = self._room.joined.tournament
        self._server.send(
            PauseTournament(tournament, on) if tournament else Pause(self._room.code, on)
        )

    def _kinds(self) -> list[str]:
        return [*LEVELS, *["a program's name"] * bool(self._server.programs.rows)]

    def _program(self, typed: str) -> str | None:
        """Return the program that is named in place of a level, or raise `UserError`."""
        programs = self._server.programs
        if not typed or fold(typed) in LEVELS or not programs.rows:
            return None
        if row := programs.find(typed):
            return row.name
        names = [*LEVELS, *(row.name for row in programs.rows)]
        raise unknown_name(typed, names, f"Bots are {listing(self._kinds())}; programs lists them.")

    def _fill(self, typed: str) -> None:
        program = self._program(typed)
        self._server.fill(self._room, LEVELS[self._level("" if program else typed)], program)

    def _add_bot(self, typed: str) -> None:
        if program := self._program(typed):
            self._server.send(Invite(program, self._room.code))
        else:
            self._server.add_bots(self._room, LEVELS[self._level(typed)], 1)
