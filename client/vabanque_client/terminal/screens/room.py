"""A room: waiting for its seats to fill, its game, and its end."""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import fold, listing, quote
from vabanque_protocol.wire.requests import Join, MakeMove, Rematch

from ..boards.base import squashed
from ..errors import UserError
from ..settings import LEVELS
from ..state.room import RoomState
from ..state.server import ServerState
from ..styled_text import Line, line
from .base import Command, Screen, find_command
from .results import room_results, with_log
from .room_people import RoomPeople
from .waiting import waiting

_CONFIRM_TIME = 10
_LOG_ROWS = 4
_WHEN = {
    "hint": "on your turn in solo play",
    "kick": "for the creator of a room with people",
    "free": "for the room's creator, and after the start for its players",
    "invite": "for the creator and the players of an unfinished room with people",
    "sit": "for a watcher, when a seat is open and not held for another",
    **dict.fromkeys(["bot", "bots"], "before the start, for the creator and the players"),
}


class RoomActions(NamedTuple):
    """What a room asks of the rest of the terminal."""

    lobby: Callable[[], None]
    new_game: Callable[[], None]
    replay: Callable[[], None]
    save: Callable[[str], None]
    show_log: Callable[[], None]
    hint: Callable[[], None]
    level: Callable[[str], str]  # the level that was typed, or else the remembered one


class RoomScreen(Screen):
    """Shows a `RoomState`, and turns typed lines into requests. It owns the chosen move."""

    def __init__(
        self, room: RoomState, server: ServerState, actions: RoomActions, now: Callable[[], float]
    ) -> None:
        self.room = room
        self.game = room.joined.game
        self.room_code = room.code
        self.cursor = None
        self._server = server
        self._actions = actions
        self._people = RoomPeople(room, server)
        self._now = now
        self._may_leave_until = -math.inf
        self._clock_shown = ""
        self._chosen_at: int | None = None

    @property
    def my_turn(self) -> bool:
        return self.room.turn is not None and not self.room.lagging

    def arrows(self) -> str:
        return "arrows choose · Enter play" if self.my_turn and self._server.session.online else ""

    def title(self) -> str:
        room = self.room
        phase = room.board.heading(room.scene) if room.scene else "waiting"
        return f"{room.board.title} · room {room.code} · {'ended' if room.ended else phase}"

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
        if room.deadline is not None:
            minutes, seconds = divmod(max(0, math.ceil(room.deadline - self._now())), 60)
            parts.append(f"clock {minutes}:{seconds:02}")
        return " · ".join(parts)

    def draw(self, width: int, height: int) -> list[Line]:
        room = self.room
        if room.ended and room.over:
            top = room_results(room, room.over, width)
        elif room.scene:
            chosen = {room.board.command(move): move for move in self._legal()}.get(self.selected)
            top = room.board.draw(room.scene, width, height, chosen)
        else:
            address = None if room.kicked else self._server.public_address
            top = waiting(room, address, self._server.session.fingerprint, width)
        if (room.ended or not room.scene) and len(top) > height - _LOG_ROWS:
            top = [row for row in top if row]
        return with_log(top, room.log, width, height)

    def describe(self) -> list[str]:
        room = self.room
        if room.scene and not room.ended:
            return room.board.describe(room.scene)
        return [" ".join(text.split()) for text in super().describe()]

    def moment(self) -> object:
        room = self.room
        if room.awaits_result:
            return None
        if push := room.turn or room.over:
            return self, push.step
        return None if room.latest or self._server.solo or not room.open_seats else self

    def prompt(self) -> Line:
        room = self.room
        if not self._server.session.online:
            restart = " If it stays away, quit and play again." if self._server.solo else ""
            return line(f"Waiting for the server. Your seat is kept.{restart}")
        if room.kicked:
            return line("You are out of this room. Type log to read it, or lobby to go back.")
        if room.ended:
            again = "rematch plays again, " if room.roster.me is not None else ""
            return line(f"Type a word: {again}replay opens the secrets, lobby goes back.")
        if room.scene is None:
            advice = " Type sit to take one." if self._can_sit else ""
            if self._people.is_mine:
                advice = " Type bots to fill them."
            return line(f"The game starts when every seat is taken.{advice}")
        if room.turn and self.my_turn:
            ask = room.board.ask(room.scene, room.turn.legal)
            return line("Your turn. ", "turn") + line(ask)
        if not room.scene.to_move:
            return line("Watch the table.")
        movers = [room.roster.whose(seat, first=True) for seat in room.scene.to_move]
        return line(f"{listing(movers, 'and')} turn.")

    def commands(self) -> list[Command]:
        if self.room.kicked:
            return [command for _, command in self._offers() if command.word in ("log", "lobby")]
        return [command for works, command in self._offers() if works]

    @property
    def _can_sit(self) -> bool:
        room = self.room
        return not (room.seated or room.over) and any(map(self._server.may_take, room.seats))

    def _offers(self) -> list[tuple[object, Command]]:
        room, actions, code = self.room, self._actions, self.room.code
        seated, waiting = room.seated, self._people.is_mine and not room.latest and not room.over
        send = self._server.send
        return [
            (room.lagging, Command("skip", "catches up", lambda _: room.skip(), "c-n")),
            (waiting, Command("bots [LEVEL]", "fills the seats with bots", self._fill, "c-f")),
            (waiting, Command("bot [LEVEL]", f"adds one bot: {listing(LEVELS)}", self._add_bot)),
            (
                self._can_sit,
                Command("sit", "takes an open seat", lambda _: send(Join(code)), in_toolbar=True),
            ),
            (
                self._server.solo and room.turn,
                Command("hint", "asks the expert", lambda _: actions.hint(), "c-t"),
            ),
            (
                room.ended and seated,
                Command("rematch", "plays again", lambda _: send(Rematch(code)), "c-r"),
            ),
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
                    None if room.playing else "escape",
                ),
            ),
        ]

    def choices(self) -> list[list[str]]:
        lines = map(self.room.board.command, self._legal() if self.my_turn else [])
        return [list(row) for _, row in itertools.groupby(lines, lambda text: text.split()[0])]

    def completions(self) -> list[str]:
        levels = [f"{verb} {level}" for verb in ("bots", "bot") for level in LEVELS]
        moves = map(self.room.board.command, self._legal())
        return [*moves] if self.room.latest else levels

    def help(self) -> list[tuple[str, str]]:
        board, scene = self.room.board, self.room.scene
        return [
            (part, board.rules[part]) for part in (board.help_now(scene) if scene else board.rules)
        ]

    def tick(self) -> bool:
        turn = self.room.turn
        if turn is None or turn.step != self._chosen_at:
            self.cursor = None  # a choice never outlives its turn
        shown, self._clock_shown = self._clock_shown, self.corner()
        return self.room.advance(self._now()) or shown != self._clock_shown

    def arrow(self, down: int, right: int) -> None:
        if self.room.turn:
            self.room.skip()
            self._chosen_at = self.room.turn.step
            super().arrow(down, right)

    def is_ready_for(self, typed: str) -> bool:
        room = self.room
        if room.kicked:
            return True
        if room.latest is None:
            return room.over is not None or room.open_seats > 0
        bot_to_move = any(room.seats[seat].bot for seat in room.latest.to_move)
        moved = room.turn is None and room.roster.me in room.latest.to_move
        return not (room.playing and (moved or (bot_to_move and fold(typed) not in ("", "quit"))))

    def other(self, typed: str) -> None:
        room = self.room
        if not typed.strip():
            return
        if room.kicked:
            raise UserError("You were kicked out of this room, so that does not work here.")
        if found := find_command([command for _, command in self._offers()], typed):
            word = found[0].word
            when = _WHEN.get(word, "at another time")
            raise UserError(f"{word} works {when}. Type help for what works now.")
        turn, scene, board = room.turn, room.latest, room.board
        move = board.read_move(typed, scene, turn.legal) if turn and scene else None
        if turn and move:
            self._server.send(MakeMove(room.code, turn.step, dict(move)))
            room.turn = self.cursor = None
            room.skip()
            return
        if not self._is_move(typed):
            chat = "" if self._server.solo else " To chat, type say TEXT."
            cause = f"{quote(typed.strip())} is no move or command.{chat}"
        else:
            cause = board.why_not(squashed(typed), scene) if turn and scene else self._why_no_move()
        # While the display lags, the prompt does not say what would be right.
        ask = f" {board.ask(scene, turn.legal)}" if turn and scene and room.lagging else ""
        raise UserError(cause + ask)

    def _is_move(self, typed: str) -> bool:
        return squashed(typed).startswith(self.room.board.verbs)

    def _why_no_move(self) -> str:
        room = self.room
        if room.over or not room.latest:
            return f"The game {'is over' if room.over else 'has not begun'}."
        if room.roster.me is None:
            return "You are watching, so you cannot move."
        names = listing(map(room.roster.who, room.latest.to_move), "and")
        return f"It is not your turn yet: the table waits for {names}."

    def _legal(self) -> list[Move]:
        return list(self.room.turn.legal) if self.room.turn else []

    def _fill(self, level: str) -> None:
        self._server.add_bots(self.room, LEVELS[self._actions.level(level)], self.room.open_seats)

    def _add_bot(self, level: str) -> None:
        self._server.add_bots(self.room, LEVELS[self._actions.level(level)], 1)

    def _leave(self, _: str) -> None:
        if self.room.playing and self._now() > self._may_leave_until:
            self._may_leave_until = self._now() + _CONFIRM_TIME
            raise UserError("A bot would keep your seat for good. Enter leave again to do that.")
        self._server.leave(self.room)
        if self._server.solo:
            self._actions.new_game()
        else:
            self._actions.lobby()

    def _to_lobby(self) -> None:
        if self.room.over or not self.room.seated:
            self._server.leave(self.room)
        self._actions.lobby()
