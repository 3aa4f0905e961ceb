"""This module runs a guided first game, on the real board and rules."""

from collections.abc import Callable

from attrs import evolve

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Move

from ...boards import BOARDS
from ...boards.base import Scene
from ...boards.lesson import Step
from ...errors import UserError
from ...state.offline import OfflineGame
from ...styled_text import Line, fit, line, paragraphs
from ..base import Command
from .base import GameScreen
from .offline import OfflineShell, log_command
from .results import with_log

_WIDEST_TEXT, _TEXT_ROWS = 100, 4


class LessonScreen(GameScreen):
    """This screen runs a lesson's scripted game, and accepts only each step's move."""

    def __init__(
        self,
        game: str,
        name: str,
        shell: OfflineShell,
        finished: Callable[[], None],
        back: Callable[[], None],
    ) -> None:
        lesson = BOARDS[game].lesson
        names = [name, *lesson.rivals]
        self._offline = OfflineGame(
            Setup.of(game, len(names), lesson.options), lesson.deals, [], names, 0, shell
        )
        super().__init__(self._offline.room, shell.now)
        self._lesson = lesson
        self._steps = lesson.steps
        self._shell = shell
        self._finished = finished
        self._back = back
        self._at = 0

    @property
    def step(self) -> Step:
        return self._steps[self._at]

    @property
    def my_turn(self) -> bool:
        return bool(self.step.move) and super().my_turn

    @property
    def selected(self) -> str:
        return "next" if self._reading else super().selected

    def arrow_hint(self) -> str:
        return "Enter next" if self._reading else super().arrow_hint()

    def title(self) -> str:
        return f"Learn {self.room.board.title} · {self.room.board.heading(self._scene)}"

    def corner(self) -> str:
        return f"step {self._at + 1} of {len(self._steps)}"

    def draw(self, width: int, height: int) -> list[Line]:
        """Draw the board and the step's text, which displaces the log and then the notes."""
        text: list[Line] = []
        if self._caught_up:
            topic = line("── ", "faint") + line(f"{self.step.topic} ", "turn")
            rows = paragraphs([self.step.text], min(width, _WIDEST_TEXT), "strong")
            text = [fit(topic, width, "─", "faint"), *rows]
        space = max(0, height - len(text))
        board = self._draw_board(self._scene, width, height - _TEXT_ROWS)
        above = with_log(board, self.room.log, width, space)
        return [*above, *[line("")] * space][:space] + text

    def describe(self) -> list[str]:
        return [*self.room.board.describe(self._scene), f"{self.step.topic}. {self.step.text}"]

    def content_key(self) -> object:
        return self, self._at

    def prompt(self) -> Line:
        if self._reading:
            return line("Press Enter to go on. Or type back to leave the lesson.")
        return self._turn_prompt(self._scene)

    def commands(self) -> list[Command]:
        return [
            *([] if self._caught_up else [self._skip_command()]),
            Command("next", "goes on, when there is no move to make", lambda _: self._next()),
            log_command(self.room, self._shell),
            Command("back", "leaves the lesson", lambda _: self._back(), "escape"),
        ]

    def completions(self) -> list[str]:
        return [self.step.move] if self.my_turn else []

    def choices(self) -> list[list[str]]:
        return [[self.step.move]] if self.my_turn else []

    def handle_text(self, typed: str) -> None:
        if self.step.move and not typed.strip():
            self._next()
        elif self.step.move:
            super().handle_text(typed)
        else:  # an error would keep the line, and Enter would send it again
            self.room.skip()
            near = self._shell.suggest(typed.partition(" ")[0])
            self._shell.say(f"There is no move to make just now. Press Enter. {near}".strip())

    @property
    def _scene(self) -> Scene:
        assert self.room.scene
        told = self._at if self._caught_up else self._at - 1
        return evolve(self.room.scene, hidden=self._lesson.hidden_at(told))

    @property
    def _caught_up(self) -> bool:
        """Whether the board has reached the scene that the step describes."""
        return self.room.stopped or not self.room.lagging

    @property
    def _reading(self) -> bool:
        return self._caught_up and not self.step.move

    def _ask(self, scene: Scene) -> str:
        return f"Type this and press Enter: {self.step.move}"

    def _next(self) -> None:
        if not self._caught_up:
            self.room.skip()
        elif self.step.move:
            raise UserError(f"This move is yours to make. Type {self.step.move}.")
        else:
            self._go_on()

    def _play(self, move: Move, step: int) -> None:
        self.room.skip()
        if self.room.board.command(move) != self.step.move:
            raise UserError(f"A real game allows that. To see this idea, try {self.step.move}.")
        self._go_on()

    def _go_on(self) -> None:
        done, room = self.step, self.room
        if done is self._steps[-1]:
            self._finished()
            return
        self._at += 1
        room.stop_at = self.step.stops_at
        for typed in done.moves:
            legal = {room.board.command(move): move for move in self._offline.turn().legal}
            self._offline.play(legal[typed])
        if not self._shell.paced:
            room.skip()
