"""This module shows a game in play, on a server or not: its board, the turn, and move entry."""

import itertools
from abc import abstractmethod
from collections.abc import Callable

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import fold, listing, quote

from ...boards.base import Scene, squashed
from ...errors import UnknownWord, UserError
from ...state.room import RoomState
from ...styled_text import Line, line
from ..base import Command, Screen


class GameScreen(Screen):
    """This is the base class of all screens on which a game is played.

    It shows a `RoomState`, and reads moves.
    """

    def __init__(self, room: RoomState, now: Callable[[], float]) -> None:
        self.room = room
        self.game = room.joined.game
        self.cursor = None
        self._now = now
        self._chosen_at: int | None = None

    @abstractmethod
    def _play(self, move: Move, step: int) -> None:
        """Make the player's legal move, or raise `UserError`."""

    @property
    def my_turn(self) -> bool:
        return self.room.turn is not None and not self.room.lagging

    def arrow_hint(self) -> str:
        return "arrows choose · Enter play" if self.my_turn else ""

    def choices(self) -> list[list[str]]:
        lines = map(self.room.board.command, self._legal() if self.my_turn else [])
        return [list(row) for _, row in itertools.groupby(lines, lambda text: text.split()[0])]

    def completions(self) -> list[str]:
        return list(map(self.room.board.command, self._legal()))

    def known_words(self) -> list[str]:
        return [*super().known_words(), *self.room.board.verbs]

    def help(self) -> list[tuple[str, str]]:
        board, scene = self.room.board, self.room.scene
        return [
            (part, board.rules[part]) for part in (board.help_now(scene) if scene else board.rules)
        ]

    def tick(self) -> bool:
        turn = self.room.turn
        if turn is None or turn.step != self._chosen_at:
            self.cursor = None  # a choice never outlives its turn
        return self.room.advance(self._now())

    def arrow(self, down: int, right: int) -> None:
        if self.room.turn:
            self.room.skip()
            self._chosen_at = self.room.turn.step
            super().arrow(down, right)

    def handle_text(self, typed: str) -> None:
        if not typed.strip():
            return
        room = self.room
        turn, scene, board = room.turn, room.latest, room.board
        move = board.read_move(typed, scene, turn.legal) if turn and scene else None
        if turn and move:
            self._play(move, turn.step)
            self.cursor = None
            return
        # While the display lags, the prompt does not say what would be right.
        ask = f" {self._ask(scene)}" if turn and scene and room.lagging else ""
        word, *arguments = fold(typed).split() or [""]
        is_slip = arguments and word.isalpha() and word not in board.verbs  # as in `cheatt C`
        if is_slip or not squashed(typed).startswith(board.verbs):
            cause = f"{quote(typed.strip())} is no move or command."
            raise UnknownWord(word, cause, (self._how_to_chat() + ask).strip())
        cause = board.why_not(squashed(typed), scene) if turn and scene else self._why_no_move()
        raise UserError(cause + ask)

    def _draw_board(self, scene: Scene, width: int, height: int) -> list[Line]:
        board = self.room.board
        chosen = {board.command(move): move for move in self._legal()}.get(self.selected)
        return board.draw(scene, width, height, chosen)

    def _turn_prompt(self, scene: Scene) -> Line:
        if self.my_turn:
            return line("Your turn. ", "turn") + line(self._ask(scene))
        if not scene.to_move:
            return line("Watch the table.")
        movers = [self.room.roster.whose(seat, first=True) for seat in scene.to_move]
        return line(f"{listing(movers, 'and')} turn.")

    def _ask(self, scene: Scene) -> str:
        return self.room.board.ask(scene, self._legal())

    def _skip_command(self) -> Command:
        return Command("skip", "catches up", lambda _: self.room.skip(), "c-n")

    def _how_to_chat(self) -> str:
        return ""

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
