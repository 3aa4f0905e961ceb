"""The overview shows one seat's review: the chart, the costliest moves, and luck beside play."""

from collections.abc import Callable
from typing import NamedTuple

from ...errors import UserError
from ...styled_text import Line, line, paragraphs
from ..base import Command, Screen
from .chart import NUMBERED, ROWS_BELOW, chart
from .words import HELP, ReviewWords

_WIDEST, _TALL = 120, 28
_CHART_ROWS = range(3, 14, 2)  # odd, so that one row is the middle


class ReviewActions(NamedTuple):
    """These callbacks let a review open other screens."""

    open: Callable[[int], None]  # takes a mistake's index
    retry: Callable[[int, str], None]  # takes a move count and a typed level
    replay: Callable[[int], None]  # takes a move count
    review: Callable[[str], None]  # takes a typed seat
    back: Callable[[], None]


def review_command(review: Callable[[str], None]) -> Command:
    return Command("review [NAME]", "tells luck from mistakes; 1 is the first seat", review)


def retry_command(retry: Callable[[str], None], where: str) -> Command:
    return Command("retry [LEVEL]", f"plays on {where}, against easy, medium or hard bots", retry)


class Overview(Screen):
    """A review's main screen shows the chart and the list of mistakes."""

    def __init__(self, words: ReviewWords, actions: ReviewActions) -> None:
        self.game = words.game.record.game
        self.words = words
        self._actions = actions

    def title(self) -> str:
        return f"Review · {self.words.game.board.title} · {self.words.whose} play"

    def corner(self) -> str:
        return "the expert's estimates"

    def arrow_hint(self) -> str:
        return "↑↓ choose · Enter open" if self.words.mistakes else ""

    def draw(self, width: int, height: int) -> list[Line]:
        words, width = self.words, min(width - 2, _WIDEST)
        top = [line(f"Chance of winning, by what {words.who} knew at each move", "strong")]
        summary = paragraphs([f"{words.summary()} {words.not_judged()}"], width)
        listed = self._list(width, with_reasons=height >= _TALL)
        spare = height - len(top) - ROWS_BELOW - len(summary) - len(listed)
        bars = max((rows for rows in _CHART_ROWS if rows <= spare - 2), default=_CHART_ROWS[0])
        gap: list[Line] = [[]] if spare - bars >= 2 else []
        drawn = chart(words.review, words.mistakes, words.game.rounds, width, bars)
        return [line(" ") + row for row in (*top, *drawn, *gap, *summary, *gap, *listed)]

    def describe(self) -> list[str]:
        words = self.words
        moves = [
            f"{number}. {words.when(move)}, cost {words.cost(move)}. "
            f"{words.verdict(move)} {move.reason}"
            for number, move in enumerate(words.mistakes, start=1)
        ]
        worst, rest = moves[:NUMBERED], moves[NUMBERED:]
        return [
            words.estimates(),
            *words.describe_chart(),
            words.summary(),
            words.not_judged(),
            *([words.who_is_you(), f"{self._heading()}:", *worst] if worst else []),
            *(["Smaller mistakes:", *rest] if rest else []),
        ]

    def prompt(self) -> Line:
        if self.words.mistakes:
            return line("Type a move's number to see it on its board. Or review NAME, or back.")
        return line("Type review NAME for another seat, replay or back.")

    def commands(self) -> list[Command]:
        actions = self._actions
        return [
            Command("back", "closes the review", lambda _: actions.back(), "escape"),
            review_command(actions.review),
            Command("replay", "steps through the game", lambda _: actions.replay(0), "c-o"),
            retry_command(self._retry, "from the chosen move"),
        ]

    def choices(self) -> list[list[str]]:
        return [[str(number + 1)] for number in range(len(self.words.mistakes))]

    def help(self) -> list[tuple[str, str]]:
        return HELP

    def handle_text(self, typed: str) -> None:
        if typed.isdecimal():
            self._actions.open(mistake_index(typed, self.words))
        else:
            super().handle_text(typed)

    def _retry(self, typed: str) -> None:
        """Handle `retry [NUMBER] [LEVEL]`."""
        mistakes, (first, _, rest) = self.words.mistakes, typed.partition(" ")
        if not mistakes:
            raise UserError("No move stands out. Type replay, find a move, and type retry there.")
        number, level = (first, rest.strip()) if first.isdecimal() else (self.selected, typed)
        self._actions.retry(mistakes[mistake_index(number, self.words)].step, level)

    def _heading(self) -> str:
        return f"The move{'s' * (len(self.words.mistakes) > 1)} that cost most"

    def _list(self, width: int, with_reasons: bool) -> list[Line]:
        words, mistakes = self.words, self.words.mistakes
        if not mistakes:
            return []
        chosen, command = int(self.selected) - 1, words.game.board.command
        first, more = max(0, chosen + 1 - NUMBERED), len(mistakes) - NUMBERED
        others = " (↑ for the worst)" if first else f" (↓ for {more} more, marked x)"
        rows = [line(self._heading(), "strong") + line(others if more > 0 else "", "faint")]
        for place, move in enumerate(mistakes[first : first + NUMBERED], start=first):
            text = (
                f"{place + 1:>2}  {words.when(move):19} {command(move.played):9} "
                f"better: {command(move.best):9} cost {words.cost(move):>3} "
            )
            picked = place == chosen
            rows.append(line("▶ " if picked else "  ", "turn") + line(text, "selected" * picked))
            if with_reasons:
                rows += [line("      ") + row for row in paragraphs([move.reason], width - 6)]
        return rows


def mistake_index(number: str, words: ReviewWords) -> int:
    """Convert a mistake's typed number to its index, or raise `UserError`."""
    if not 1 <= int(number) <= len(words.mistakes):
        last = len(words.mistakes)
        raise UserError(f"The last listed move is {last}." if last else "No move stands out.")
    return int(number) - 1
