"""A room: waiting for its seats to fill, its game, and its end."""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

from vabanque_protocol import limits
from vabanque_protocol.games.base import Move
from vabanque_protocol.text import fold, listing, printable, quote, tidy
from vabanque_protocol.wire.requests import FreeSeat, Join, MakeMove, Rematch, Say

from ..boards.base import squashed
from ..errors import UserError
from ..settings import LEVELS
from ..state.room import RoomState
from ..state.server import ServerState
from ..styled_text import Line, line
from .base import Command, Screen, find_command
from .results import results, with_log
from .waiting import waiting

_CONFIRM_TIME = 10


class Exits(NamedTuple):
    """What a room asks of the rest of the terminal."""

    lobby: Callable[[], None]
    new_game: Callable[[], None]
    replay: Callable[[], None]
    save: Callable[[str], None]
    show_log: Callable[[], None]
    hint: Callable[[], None]
    level: Callable[[str], str]  # the level that was typed, or else the remembered one


class RoomScreen(Screen):
    def __init__(
        self, table: RoomState, visit: ServerState, exits: Exits, now: Callable[[], float]
    ) -> None:
        self.table = table
        self.game = table.joined.game
        self.room = table.code
        self.cursor = None
        self._visit = visit
        self._exits = exits
        self._now = now
        self._may_leave_until = -math.inf
        self._clock_shown = ""
        self._chosen_at: int | None = None

    @property
    def my_turn(self) -> bool:
        return self.table.turn is not None and not self.table.lagging

    def arrows(self) -> str:
        return "arrows choose · Enter play" if self.my_turn and self._visit.session.online else ""

    def title(self) -> str:
        table = self.table
        phase = table.board.heading(table.scene) if table.scene else "waiting"
        return f"{table.board.title} · room {table.code} · {'ended' if table.ended else phase}"

    def corner(self) -> str:
        table = self.table
        if not self._visit.session.online:
            return "CONNECTION LOST"
        parts = ["watching"] * (table.company.me is None)
        if table.deadline is not None:
            minutes, seconds = divmod(max(0, math.ceil(table.deadline - self._now())), 60)
            parts.append(f"clock {minutes}:{seconds:02}")
        return " · ".join(parts)

    def draw(self, width: int, height: int) -> list[Line]:
        table = self.table
        if table.ended and table.over:
            top = results(table.board, table.over.scores or [], table.over.winners)
        elif table.scene:
            chosen = {table.board.command(move): move for move in self._legal()}.get(self.selected)
            top = table.board.draw(table.scene, width, height, chosen)
        else:
            top = waiting(table, self._visit.invitation)
        return with_log(top, table.log, width, height)

    def describe(self) -> list[str]:
        table = self.table
        if table.scene and not table.ended:
            return table.board.describe(table.scene)
        return [" ".join(text.split()) for text in super().describe()]

    def moment(self) -> object:
        table = self.table
        if push := table.turn or table.over:
            return self, push.step
        return None if table.latest or self._visit.solo or not table.open_seats else self

    def prompt(self) -> Line:
        table = self.table
        if not self._visit.session.online:
            restart = " If it stays away, quit and play again." * self._visit.solo
            return line(f"Waiting for the server. Your seat is kept.{restart}")
        if table.ended:
            again = "rematch plays again, " if table.company.me is not None else ""
            return line(f"Type a word: {again}replay opens the secrets, lobby goes back.")
        if table.scene is None:
            return line("The game starts when every seat is taken. Type bots to fill them.")
        if table.turn and self.my_turn:
            ask = table.board.ask(table.scene, table.turn.legal)
            return line("Your turn. ", "turn") + line(ask)
        if not table.scene.to_move:
            return line("Watch the table.")
        movers = [table.company.whose(seat, first=True) for seat in table.scene.to_move]
        return line(f"{listing(movers, 'and')} turn.")

    def commands(self) -> list[Command]:
        return [command for works, command in self._offers() if works]

    def _offers(self) -> list[tuple[object, Command]]:
        table, exits, code = self.table, self._exits, self.table.code
        seated, waiting = table.company.me is not None, not table.latest and not table.over
        send = self._visit.send
        return [
            (table.lagging, Command("skip", "catches up", lambda _: table.skip(), "c-n")),
            (waiting, Command("bots [LEVEL]", "fills the seats with bots", self._fill, "c-f")),
            (waiting, Command("bot [LEVEL]", f"adds one bot: {listing(LEVELS)}", self._add_bot)),
            (
                not seated and not table.over and table.open_seats,
                Command("sit", "takes an open seat", lambda _: send(Join(code)), in_toolbar=True),
            ),
            (
                self._visit.solo and table.turn,
                Command("hint", "asks the expert", lambda _: exits.hint(), "c-t"),
            ),
            (
                table.ended and seated,
                Command("rematch", "plays again", lambda _: send(Rematch(code)), "c-r"),
            ),
            (table.ended, Command("replay", "steps through it", lambda _: exits.replay(), "c-o")),
            (table.ended, Command("save [FILE]", "saves its record", exits.save, in_toolbar=True)),
            (True, Command("say TEXT", "chats", self._say, in_toolbar=not self._visit.solo)),
            (True, Command("log", "shows all that has happened", lambda _: exits.show_log())),
            (not table.over, Command("free NAME", "frees a seat (for the creator)", self._free)),
            (not table.over, Command("leave", "gives your seat up", self._leave)),
            (
                True,
                Command(
                    "lobby",
                    "goes to the lobby; your seat is kept",
                    lambda _: self._to_lobby(),
                    None if table.playing else "escape",
                ),
            ),
        ]

    def choices(self) -> list[list[str]]:
        lines = map(self.table.board.command, self._legal() if self.my_turn else [])
        return [list(row) for _, row in itertools.groupby(lines, lambda text: text.split()[0])]

    def completions(self) -> list[str]:
        levels = [f"{verb} {level}" for verb in ("bots", "bot") for level in LEVELS]
        moves = map(self.table.board.command, self._legal())
        return [*moves] if self.table.latest else levels

    def help(self) -> list[tuple[str, str]]:
        board, scene = self.table.board, self.table.scene
        return [
            (part, board.rules[part]) for part in (board.help_now(scene) if scene else board.rules)
        ]

    def tick(self) -> bool:
        turn = self.table.turn
        if turn is None or turn.step != self._chosen_at:
            self.cursor = None  # a choice never outlives its turn
        shown, self._clock_shown = self._clock_shown, self.corner()
        return self.table.advance(self._now()) or shown != self._clock_shown

    def arrow(self, down: int, right: int) -> None:
        if self.table.turn:
            self.table.skip()
            self._chosen_at = self.table.turn.step
            super().arrow(down, right)

    def is_ready_for(self, typed: str) -> bool:
        table = self.table
        if table.latest is None:
            return table.over is not None or table.open_seats > 0
        bot_to_move = any(table.seats[seat].bot for seat in table.latest.to_move)
        moved = table.turn is None and table.company.me in table.latest.to_move
        return not (table.playing and (moved or (bot_to_move and fold(typed) not in ("", "quit"))))

    def other(self, typed: str) -> None:
        table = self.table
        if not typed.strip():
            return
        if found := find_command([command for _, command in self._offers()], typed):
            when = "on your turn in solo play" if found[0].word == "hint" else "at another time"
            raise UserError(f"{found[0].word} works {when}. Type help for what works now.")
        turn, scene, board = table.turn, table.latest, table.board
        move = board.read_move(typed, scene, turn.legal) if turn and scene else None
        if turn and move:
            self._visit.send(MakeMove(table.code, turn.step, dict(move)))
            table.turn = self.cursor = None
            table.skip()
            return
        if not self._is_move(typed):
            chat = "" if self._visit.solo else " To chat, type say TEXT."
            cause = f"{quote(typed.strip())} is no move or command.{chat}"
        else:
            cause = board.why_not(squashed(typed), scene) if turn and scene else self._why_no_move()
        # While the display lags, the prompt does not say what would be right.
        ask = f" {board.ask(scene, turn.legal)}" if turn and scene and table.lagging else ""
        raise UserError(cause + ask)

    def _is_move(self, typed: str) -> bool:
        return squashed(typed).startswith(self.table.board.verbs)

    def _why_no_move(self) -> str:
        table = self.table
        if table.over or not table.latest:
            return f"The game {'is over' if table.over else 'has not begun'}."
        if table.company.me is None:
            return "You are watching, so you cannot move."
        names = listing(map(table.company.who, table.latest.to_move), "and")
        return f"It is not your turn yet: the table waits for {names}."

    def _legal(self) -> list[Move]:
        return list(self.table.turn.legal) if self.table.turn else []

    def _fill(self, level: str) -> None:
        self._visit.add_bots(self.table, LEVELS[self._exits.level(level)], self.table.open_seats)

    def _add_bot(self, level: str) -> None:
        self._visit.add_bots(self.table, LEVELS[self._exits.level(level)], 1)

    def _say(self, text: str) -> None:
        if not 0 < len(tidy(text)) <= limits.CHAT_CHARACTERS:
            raise UserError(f"Type say and then 1 to {limits.CHAT_CHARACTERS} characters.")
        self._visit.send(Say(self.table.code, printable(tidy(text))))

    def _free(self, who: str) -> None:
        taken = [seat for seat in self.table.seats if seat.name]
        for seat in taken:
            if fold(who) in (fold(seat.name or ""), str(seat.seat + 1)):
                self._visit.send(FreeSeat(self.table.code, seat.seat))
                return
        names = [seat.name for seat in taken]
        raise UserError(
            f"Type free and a seat's number or name: {listing(names)}."
            if names
            else "Nobody sits here."
        )

    def _leave(self, _: str) -> None:
        if self.table.playing and self._now() > self._may_leave_until:
            self._may_leave_until = self._now() + _CONFIRM_TIME
            raise UserError("A bot would keep your seat for good. Enter leave again to do that.")
        self._visit.leave(self.table)
        self._exits.new_game() if self._visit.solo else self._exits.lobby()

    def _to_lobby(self) -> None:
        if self.table.over or self.table.company.me is None:
            self._visit.leave(self.table)
        self._exits.lobby()
