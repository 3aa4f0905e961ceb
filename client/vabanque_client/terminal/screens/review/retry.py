"""A retry plays an ended game on from one of its moves, against bots."""

from collections.abc import Callable
from typing import NamedTuple

from ...errors import UserError
from ...state.offline import OfflineGame
from ...styled_text import Line, line
from ..base import Command
from ..game.offline import OfflineScreen, OfflineShell, Opponent
from .overview import retry_command, review_command


class RetryActions(NamedTuple):
    """These callbacks let a retry reach the rest of the terminal."""

    hint: Callable[[], None]
    again: Callable[[str], None]  # takes a typed level
    review: Callable[[str], None]  # takes a typed seat of this new game
    back: Callable[[], None]


class RetryScreen(OfflineScreen):
    """This screen runs an offline game with hints, and compares its end to the original's score."""

    def __init__(
        self,
        game: OfflineGame,
        opponent: Opponent,
        shell: OfflineShell,
        actions: RetryActions,
        real_score: str,
    ) -> None:
        super().__init__(game, opponent, shell, "Retry", actions.back)
        self._actions = actions
        self._real_score = real_score

    def corner(self) -> str:
        return "type back to leave"

    def prompt(self) -> Line:
        if not self.room.ended:
            return super().prompt()
        return line(f"Last time it was {self._real_score}. Type retry, review or back.")

    def commands(self) -> list[Command]:
        hint = Command("hint", "asks the expert", lambda _: self._hint(), "c-t")
        return [
            review_command(self._actions.review) if self.room.ended else hint,
            *super().commands(),
            retry_command(self._actions.again, "from the same move again"),
        ]

    def _hint(self) -> None:
        if not self.room.turn:
            raise UserError("A hint is for your own turn.")
        self._actions.hint()
