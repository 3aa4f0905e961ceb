"""This module shows a room as it waits for its seats to fill, plays its game, and ends."""

import math
from collections.abc import Callable
from typing import NamedTuple

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import fold
from vabanque_protocol.wire.requests import Join, MakeMove, Rematch

from ...durations import format_countdown
from ...errors import UnknownWord, UserError
from ...settings import LEVELS
from ...state.club import CANNOT_GAIN
from ...state.programs import Place
from ...state.room import RoomState, rated_word
from ...state.server import ServerState
from ...styled_text import Line, line, read_aloud
from ..base import Command, find_command
from ..game.base import GameScreen
from ..game.results import room_results, with_log
from ..people import programs_line
from ..review.overview import review_command
from .people import RoomPeopleCommands
from .table import TableCommands
from .waiting import waiting

_CONFIRM_TIME = 10
RESULT_TIME = 8  # for which a tournament's game shows its result, before the standings
_LOG_ROWS = 4
_WHEN = {
    "hint": "on your turn in unrated solo play, and in a replay",
    **dict.fromkeys(["review", "replay"], "once the game is over"),
    "learn": "on the start screen",
    "back": "while you are not playing",
    "retry": "in a review or a replay",
    "kick": "for the creator of a room with people",
    "free": "for the room's creator, and after the start for its players",
    "invite": "for the creator and the players of an unfinished room with people",
    "sit": "for a watcher, when a seat is open and not held for another",
    **dict.fromkeys(["bot", "bots"], "before the start, for the creator and the players"),
    **dict.fromkeys(["rated", "unrated"], "for a waiting room's creator, until someone else sits"),
    "standin": "for the creator and the players, when the table waits for someone asleep",
    "pause": "for the players of a running game",
    "resume": "for the players of a paused game",
}


class RoomActions(NamedTuple):
    """These callbacks let a room reach the rest of the terminal."""

    lobby: Callable[[], None]
    new_game: Callable[[], None]
    review: Callable[[str], None]  # takes a typed seat
    replay: Callable[[], None]
    save: Callable[[str], None]
    show_log: Callable[[], None]
    hint: Callable[[], None]
    level: Callable[[str], str]  # parses a typed level, or returns the saved one
    standings: Callable[[], None]  # of the room's tournament
    go_to_table: Callable[[RoomState], None]  # of its next round
    is_covered: Callable[[], bool]  # whether a page lies over the room


class RoomScreen(GameScreen):
    """This screen shows a server's room from its `RoomState`, and turns input into requests."""

    def __init__(
        self,
        room: RoomState,
        server: ServerState,
        actions: RoomActions,
        now: Callable[[], float],
        tip: str = "",
        unicode: bool = True,
    ) -> None:
        """Set up the screen. `tip` is a line to show while the room waits for players."""
        super().__init__(room, now)
        self._tip = tip
        self._unicode = unicode
        self.room_code = room.code
        self._server = server
        self._actions = actions
        self._people = RoomPeopleCommands(room, server)
        self._table = TableCommands(room, server, actions.level)
        self._may_leave_until = -math.inf
        self._clock_shown = ""
        self._tournament = room.joined.tournament
        self._moves_on = bool(self._tournament) and not room.over  # to the standings, by itself
        self._ended_at = math.inf

    def arrow_hint(self) -> str:
        return super().arrow_hint() if self._server.session.online else ""

    def title(self) -> str:
        room = self.room
        phase = room.board.heading(room.scene) if room.scene else "waiting"
        parts = [room.board.title, f"room {room.code}", "ended" if room.ended else phase]
        return " · ".join(filter(None, [*parts, rated_word(room.rated)]))

    def corner(self) -> str:
        room = self.room
        if not self._server.session.online:
            return "CONNECTION LOST"
        if room.kicked:
            return "kicked out"
        parts = ["watching"] if room.roster.me is None else []
        if room.seated and room.watchers.total and not room.over:
            parts.append(f"{room.watchers.total} watching")
        if self._server.session.unencrypted:
            parts.append("not encrypted")
        if room.paused_by:
            parts.append("paused")
        if (left := room.seconds_left(self._now())) is not None:
            parts.append(f"clock {format_countdown(left)}")
        return " · ".join(parts)

    def draw(self, width: int, height: int) -> list[Line]:
        room = self.room
        if room.ended and room.over:
            top = room_results(room, room.over, width, spoken=not height)
        elif room.scene:
            top = self._draw_board(room.scene, width, height)
        else:
            tip = self._programs_line(width) or self._tip
            top = waiting(room, self._server, tip, width, height, with_code=self._unicode)
        if (room.ended or not room.scene) and len(top) > height - _LOG_ROWS:
            top = [row for row in top if row]
        return with_log(top, room.log, width, height)

    def describe(self) -> list[str]:
        room = self.room
        if room.scene and not room.ended:
            return room.board.describe(room.scene)
        return read_aloud(self.draw(200, 0))

    def content_key(self) -> object:
        room = self.room
        if room.awaits_result:
            return None
        if push := room.turn or room.over:
            return self, push.step
        is_waiting = room.open_seats and not (room.latest or room.awaits_starter)
        return self if is_waiting and not self._server.solo else None

    def prompt(self) -> Line:
        room = self.room
        if not self._server.session.online:
            return line("Waiting for the server. Your seat is kept.")
        if room.kicked:
            return line("You are out of this room. Type log to read it, or lobby to go back.")
        if room.next_table and room.lagging:
            return line("The next round has begun. Your table follows the results, or type skip.")
        if room.ended and self._tournament:
            what = "Your next table follows" if room.next_table else "The standings follow"
            first = f"{what} in a moment. " * self._moves_on
            return line(f"{first}Type standings, review or replay.")
        if room.ended:
            again = "rematch, " if room.roster.me is not None else ""
            return line(f"Type review to tell luck from mistakes. Or {again}replay or lobby.")
        if room.scene is None and self._tournament:
            return line("The game is being dealt.")
        if room.scene is None:
            advice = " Type sit to take one." if self._can_sit else ""
            if self._table.may_add_bots:
                advice = " Type bots to fill them."
            elif who_decides := self._table.who_decides():
                advice += f" {who_decides}"
            return line(f"The game starts when every seat is taken.{advice}")
        if room.paused_by:
            return line(room.pause_line(), "turn") + line(" It is your turn." * self.my_turn)
        if room.has_stand_in:
            advice = " A bot plays for you. Type sit to take your seat back."
            return self._turn_prompt(room.scene) + line(advice, "strong")
        if (sleeper := self._table.sleeper) and not room.lagging:
            advice = (
                f" {room.roster.names[sleeper.seat]} is asleep. Wait, or type standin for a bot."
            )
            return self._turn_prompt(room.scene) + line(advice)
        if self._can_sit and room.rated and self._server.club.member and not room.had_seat:
            return self._turn_prompt(room.scene) + line(f" Type sit to play. {CANNOT_GAIN}")
        return self._turn_prompt(room.scene)

    def commands(self) -> list[Command]:
        if self.room.kicked:
            return [command for _, command in self._offers() if command.word in ("log", "lobby")]
        return [command for works, command in self._offers() if works]

    @property
    def _is_followed(self) -> bool:
        """Whether this is a table of a tournament that the player follows."""
        return bool(self._tournament) and self._tournament in self._server.tournaments.followed

    @property
    def _can_sit(self) -> bool:
        room = self.room
        return not (room.seated or room.over) and self._server.may_take(
            room.seats, self._tournament
        )

    def _offers(self) -> list[tuple[object, Command]]:
        room, actions, code = self.room, self._actions, self.room.code
        seated, send = room.seated, self._server.send
        back = actions.standings if self._is_followed else self._to_lobby
        return [
            (room.lagging, self._skip_command()),
            *self._table.offers(),
            (
                self._tournament,
                Command(
                    "standings",
                    "goes to the tournament" + ("; your seat is kept" if seated else ""),
                    lambda _: actions.standings(),
                    "escape" if self._is_followed and not room.playing else None,
                    in_toolbar=True,
                ),
            ),
            (
                self._can_sit,
                Command("sit", "takes an open seat", lambda _: send(Join(code)), in_toolbar=True),
            ),
            (
                room.has_stand_in,
                Command("sit", "takes your seat back", lambda _: send(Join(code)), in_toolbar=True),
            ),
            (
                self._server.solo and room.turn and not room.rated,
                Command("hint", "asks the expert", lambda _: actions.hint(), "c-t"),
            ),
            (
                room.ended and seated and not self._tournament,
                Command("rematch", "plays again", lambda _: send(Rematch(code)), "c-r"),
            ),
            (room.ended, review_command(actions.review)),
            (room.ended, Command("replay", "steps through it", lambda _: actions.replay(), "c-o")),
            (room.ended, Command("save [FILE]", "saves its record", actions.save, in_toolbar=True)),
            *self._people.offers(),
            (True, Command("log", "shows all that has happened", lambda _: actions.show_log())),
            (
                not room.over,
                Command("leave", "gives your seat up" if seated else "stops watching", self._leave),
            ),
            (
                True,
                Command(
                    "lobby",
                    "goes to the lobby" + ("; your seat is kept" if seated else ""),
                    lambda _: self._to_lobby(),
                    None if room.playing or (self._is_followed and not room.kicked) else "escape",
                ),
            ),
            (not room.playing, Command("back", "goes back", lambda _: back())),
        ]

    def completions(self) -> list[str]:
        if not self._table.may_add_bots:
            return super().completions()
        names = dict.fromkeys([*LEVELS, *(row.name for row in self._server.programs.rows)])
        return [f"{verb} {name}" for verb in ("bots", "bot") for name in names]

    @property
    def programs_for(self) -> Place | None:
        return self._table.programs_for

    def _programs_line(self, width: int) -> str:
        place = self.programs_for
        return programs_line(self._server.programs.at(place), "bot NAME", width) if place else ""

    def _poll_programs(self) -> None:
        if place := self.programs_for:
            self._server.programs.poll(place, self._now(), (self.room.open_seats, self.room.rated))

    def known_words(self) -> list[str]:
        return [*super().known_words(), *_WHEN, *(command.word for _, command in self._offers())]

    def set_shown(self, shown: bool) -> None:
        if shown:
            self._poll_programs()
        elif self.room.over:  # as for a review, after which the player decides
            self._moves_on = False

    def tick(self) -> bool:
        self._poll_programs()
        table = self.room.next_table
        if table and table.turn and table.deadline is not None:  # a clock does not wait
            self.room.next_table = None
            self._actions.go_to_table(table)
        elif self._moves_on and self.room.ended:
            self._move_on()
        shown, self._clock_shown = self._clock_shown, self.corner()
        return super().tick() or shown != self._clock_shown

    def is_ready_for(self, typed: str) -> bool:
        room = self.room
        if room.kicked:
            return True
        if room.latest is None:
            return room.over is not None or (room.open_seats > 0 and not room.awaits_starter)
        bot_to_move = not room.paused_by and any(room.seats[n].bot for n in room.latest.to_move)
        moved = room.turn is None and room.roster.me in room.latest.to_move
        return not (room.playing and (moved or (bot_to_move and fold(typed) not in ("", "quit"))))

    def handle_text(self, typed: str) -> None:
        room = self.room
        if not typed.strip():
            return
        if room.kicked:
            cause = "You were kicked out of this room, so that does not work here."
            raise UnknownWord(typed.split()[0], cause, "")
        if fold(typed).startswith("rated="):  # as the form takes it
            typed = typed.replace("=", " ", 1)
            if offered := find_command(self.commands(), typed):
                offered[0].run(offered[1])
                return
        found = find_command([command for _, command in self._offers()], typed)
        word = found[0].word if found else fold(typed).partition(" ")[0]
        if word == "hint" and room.rated and room.playing:
            raise UserError(f"This game is rated, so it has no hints. hint works {_WHEN[word]}.")
        if cause := self._table.why_not(word):
            raise UserError(cause)
        if found or word in _WHEN:
            when = _WHEN.get(word, "at another time")
            raise UserError(f"{word} works {when}. Type help for what works now.")
        super().handle_text(typed)

    def _move_on(self) -> None:
        """Go to the standings or the next table, once the result has been shown for a while."""
        table = self.room.next_table
        if not (self.room.was_live and self._is_followed):
            self._moves_on = False
        elif self._actions.is_covered() or self._now() < self._ended_at:
            self._ended_at = self._now()
        elif table and self._now() >= self._ended_at + RESULT_TIME / 2:
            self._actions.go_to_table(table)
        elif self._now() >= self._ended_at + RESULT_TIME:
            self._actions.standings()

    def _play(self, move: Move, step: int) -> None:
        self._server.send(MakeMove(self.room.code, step, dict(move)))
        self.room.turn = None
        self.room.skip()

    def _how_to_chat(self) -> str:
        return "" if self._server.solo else "To chat, type say TEXT."

    def _leave(self, _: str) -> None:
        if self.room.playing and self._now() > self._may_leave_until:
            self._may_leave_until = self._now() + _CONFIRM_TIME
            cost = (
                "This game is rated, so leaving counts as last place. " if self.room.rated else ""
            )
            if self._tournament:
                cost += "You score 0 for it, and sit out until you join the tournament again. "
            raise UserError(
                f"{cost}A bot would keep your seat for good. Enter leave again to do that."
            )
        self._server.leave(self.room)
        if self._is_followed:
            self._actions.standings()
        elif self._server.solo:
            self._actions.new_game()
        else:
            self._actions.lobby()

    def _to_lobby(self) -> None:
        if self.room.over or not self.room.seated:
            self._server.leave(self.room)
        self._actions.lobby()
