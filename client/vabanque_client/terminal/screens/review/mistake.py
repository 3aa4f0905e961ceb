"""This module shows a mistake on its board, as its seat saw it."""

from collections.abc import Callable

from attrs import evolve

from ...errors import UserError
from ...styled_text import Line, line, paragraphs
from ..base import Command, Screen
from ..game.results import with_log
from .overview import ReviewActions, mistake_index, retry_command, review_command
from .words import HELP, ReviewWords


class MistakeScreen(Screen):
    """This screen shows the board just before one mistake, with the better move."""

    def __init__(
        self,
        words: ReviewWords,
        place: int,
        actions: ReviewActions,
        show_log: Callable[[list[Line]], None],
    ) -> None:
        self.game = words.game.record.game
        self._words = words
        self._place = place
        self._move = words.mistakes[place]
        self._actions = actions
        self._show_log = show_log
        self._board, scenes = words.game.seen_by(words.review.seat, self._move.step)
        self._scene = evolve(scenes[-1], recap=())
        self._log = [line(sentence) for scene in scenes for sentence in scene.words]
        self._top = 0

    def title(self) -> str:
        words = self._words
        seat = self._board.title if words.is_own else f"in {words.whose} seat"
        return f"Review · {seat} · {self._board.heading(self._scene)}"

    def corner(self) -> str:
        return f"mistake {self._place + 1} of {len(self._words.mistakes)}"

    def arrow_hint(self) -> str:
        return "←→ other mistakes" if len(self._words.mistakes) > 1 else ""

    def draw(self, width: int, height: int) -> list[Line]:
        verdict = paragraphs([self._words.verdict(self._move)], width, "strong")
        verdict += paragraphs([self._move.reason], width)
        board = self._board.draw(self._scene, width, height, self._move.best)
        space = height - len(verdict)
        self._top = max(0, min(self._top, len(board) - space))
        if self._top + space < len(board):
            board = [*board[self._top : self._top + space - 1], line(" ↓ more", "strong")]
        elif len(board) + 1 < space:
            board = [*with_log(board, self._log, width, space - 1), []]
        else:
            board = board[self._top :] + [[]] * (space - len(board))
        return board + verdict

    def describe(self) -> list[str]:
        words, move = self._words, self._move
        return [
            f"{words.when(move)}: {self.corner()}, as {words.who} saw it.",
            words.who_is_you(),
            *self._board.describe(self._scene),
            words.verdict(move),
            move.reason,
        ]

    def prompt(self) -> Line:
        return line("Type retry to play on from here against bots. Or next, or back.")

    def commands(self) -> list[Command]:
        actions, step = self._actions, self._move.step
        return [
            retry_command(lambda level: actions.retry(step, level), "from here"),
            Command("next", "shows the next mistake", lambda _: self._go(1)),
            Command("previous", "shows the one before", lambda _: self._go(-1)),
            Command("log", "shows all that had happened", lambda _: self._show_log(self._log)),
            Command("back", "goes back to the review", lambda _: actions.back(), "escape"),
            Command("replay", "opens all secrets here", lambda _: actions.replay(step), "c-o"),
            review_command(actions.review),
        ]

    def help(self) -> list[tuple[str, str]]:
        rules = self._board.rules
        return [*HELP, *((part, rules[part]) for part in self._board.help_now(self._scene))]

    def arrow(self, down: int, right: int) -> None:
        self._top += 2 * down
        if right:
            self._go(right)

    def handle_text(self, typed: str) -> None:
        if typed.isdecimal():
            self._actions.open(mistake_index(typed, self._words))
        elif typed.lower().startswith(self._board.verbs):
            raise UserError("To make a move here, first type retry.")
        else:
            super().handle_text(typed)

    def _go(self, by: int) -> None:
        self._actions.open((self._place + by) % len(self._words.mistakes))
