"""This module asks whose play to review."""

from collections.abc import Callable
from functools import partial

from ...errors import UnknownWord, UserError
from ...state.recorded import RecordedGame
from ...styled_text import Line, line
from ..base import Command
from ..menu import Menu


class SeatMenu(Menu):
    """This menu lists a game's seats, which are chosen by name or number."""

    def __init__(
        self, game: RecordedGame, chosen: Callable[[int], None], back: Callable[[], None]
    ) -> None:
        record, board = game.record, game.board

        def choose(seat: int, _: str) -> None:
            chosen(seat)

        items = []
        for seat, score in enumerate(record.scores):
            note = ", forfeit" if seat in game.forfeits else ", winner" * (seat in record.winners)
            text = f"{board.roster.short(seat, 36)} ({board.score(score)}{note})"
            items.append(Command(str(seat + 1), text, partial(choose, seat)))
        super().__init__(f"Review · {board.title}", ["Whose play is to be reviewed?"], items, back)
        self.game = record.game
        self._recorded = game
        self._chosen = chosen

    def prompt(self) -> Line:
        return line("Choose by number or name.")

    def commands(self) -> list[Command]:
        return [*super().commands(), Command("review NAME", "reviews that seat", self.handle_text)]

    def handle_text(self, typed: str) -> None:
        # The menu shows numbers, so they take precedence over a name that is a number.
        is_number = [typed] in self.choices()
        try:
            seat = int(typed) - 1 if is_number else self._recorded.seat_named(typed)
        except UserError as refusal:  # it may be a mistyped command
            raise UnknownWord(typed, str(refusal), "") from None
        self._chosen(seat)
