"""A replay steps through an ended game with its secrets open."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import UserError
from ..state.recorded import RecordedGame, ReplayStep
from ..styled_text import Line, indented, line, read_aloud
from .base import Command, Screen
from .game.results import results, with_log
from .review.overview import retry_command, review_command


class ReplayActions(NamedTuple):
    """These callbacks let a replay open other screens."""

    hint: Callable[[int], None]  # takes a move count
    retry: Callable[[int, str], None]  # takes a move count and a typed level
    review: Callable[[str], None]  # takes a typed seat
    back: Callable[[], None]


class Replay(Screen):
    """This screen steps through the scenes of a recorded game."""

    def __init__(self, game: RecordedGame, actions: ReplayActions) -> None:
        self.game = game.record.game
        self.hints: dict[int, str] = {}  # by the number of moves made
        self._record = game.record
        self._board = game.board
        self._steps = game.steps
        self._forfeits = game.forfeits
        self._actions = actions
        self._at = 0  # one past the last step shows the results

    def arrow_hint(self) -> str:
        return "←→ step · ↑↓ round"

    def title(self) -> str:
        return f"Replay · {self._board.title} · {self._board.heading(self._now.scene)}"

    def corner(self) -> str:
        return f"move {self._now.moves} of {len(self._record.moves)}"

    def draw(self, width: int, height: int) -> list[Line]:
        if self._at == len(self._steps):
            top = self._results(width)
        else:
            top = self._board.draw(self._now.scene, width, height, None)
        log = [words for _, scene in self._steps[: self._at + 1] for words in scene.words]
        return with_log(top, map(line, [*self._opening(), *log]), width, height)

    def describe(self) -> list[str]:
        if self._at == len(self._steps):
            return read_aloud(self._results(1000, spoken=True))
        scene = self._now.scene
        opening = [] if self._at else [self._board.goal(scene), *self._opening()]
        return [self.corner(), *opening, *scene.words, *self._board.describe(scene)]

    def content_key(self) -> object:
        return self, self._at

    def prompt(self) -> Line:
        if self._at == len(self._steps):
            return line("Type review to tell luck from mistakes. Or previous, first or back.")
        if self._now.scene.to_move and self._now.moves in self.hints:
            return line(self.hints[self._now.moves], "strong")
        return line("Enter steps on. Or: previous, go N, end, hint, retry, review, back.")

    def commands(self) -> list[Command]:
        actions = self._actions
        return [
            Command("next", "steps on", lambda _: self._go(self._at + 1)),
            Command("previous", "steps back", lambda _: self._go(self._at - 1)),
            Command("go N", "goes to a move", self._go_to_move),
            Command("first", "goes to the start", lambda _: self._go(0)),
            Command("end", "shows the scores", lambda _: self._go(len(self._steps))),
            Command("back", "closes the replay", lambda _: actions.back(), "escape"),
            Command(
                "hint",
                "asks the expert for the seat to move, by what it knew",
                lambda _: actions.hint(self._next_turn()),
                "c-t",
            ),
            retry_command(lambda level: actions.retry(self._next_turn(), level), "from here"),
            review_command(actions.review),
        ]

    def choices(self) -> list[list[str]]:
        return [["next"]]

    def help(self) -> list[tuple[str, str]]:
        return list(self._board.rules.items())

    def arrow(self, down: int, right: int) -> None:
        if right:
            self._go(self._at + right)
            return
        wanted = self._now.scene.view["round"] + down
        rounds = (i for i, (_, scene) in enumerate(self._steps) if scene.view["round"] >= wanted)
        self._go(next(rounds, len(self._steps)))

    def go_to_turn(self, moves: int) -> None:
        """Show the turn after this many moves, skipping any payout before it."""
        self._go(max(index for index, step in enumerate(self._steps) if step.moves == moves))

    @property
    def _now(self) -> ReplayStep:
        return self._steps[min(self._at, len(self._steps) - 1)]

    def _next_turn(self) -> int:
        moves = self._now.moves
        if moves == len(self._record.moves) and not self._steps[-1].scene.to_move:
            raise UserError("No move is left to make. Type previous or go N for an earlier one.")
        self.go_to_turn(moves)
        return moves

    def _opening(self) -> list[str]:
        return [] if self._at else list(self._forfeits.values())

    def _results(self, width: int, spoken: bool = False) -> list[Line]:
        record, forfeited = self._record, self._forfeits.keys()
        rows = results(
            self._board, record.scores, record.winners, forfeited=forfeited, spoken=spoken
        )
        return rows + indented(self._forfeits.values(), width)

    def _go(self, index: int) -> None:
        self._at = max(0, min(index, len(self._steps)))

    def _go_to_move(self, typed: str) -> None:
        moves = [str(step.moves) for step in self._steps]
        if typed not in moves:
            raise UserError(f"Type go and a move from 0 to {moves[-1]}.")
        self._go(moves.index(typed))
