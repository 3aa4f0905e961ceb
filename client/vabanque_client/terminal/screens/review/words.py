"""This module puts a review into sentences."""

from vabanque_protocol.text import counted, listing

from ....review.api import Review, ReviewedMove, summarize
from ...boards.base import Board
from ...state.recorded import RecordedGame

METHOD = (
    "The expert, the hardest bot, weighs each choice by what that seat knew then, never by "
    "what came to light. Its figures are estimates. A move that was forced is left out, and so "
    "is one that a stand-in or the referee made."
)
HELP = [
    ("Review", METHOD),
    (
        "Mistakes",
        "A mistake is a move that was clearly worse than the hint's. Its cost is the chance of "
        "winning that it gave away: from 30% to 20% is a cost of 10%. Far behind, little chance "
        "is left to lose, so there the cost is the score that it gave away.",
    ),
    (
        "Luck",
        "All else that moved the chance of winning: the hidden cards, and what the others did.",
    ),
]

_NAME_WIDTH = 16


def percent(share: float) -> int:
    return round(100 * share)


def names_in_reasons(board: Board) -> list[str]:
    return [board.roster.short(seat, _NAME_WIDTH) for seat in range(len(board.roster.names))]


def whose(game: RecordedGame, seat: int) -> str:
    return "your" if seat == game.own_seat else f"{names_in_reasons(game.board)[seat]}'s"


class ReviewWords:
    """This class words one seat's review, with its mistakes, worst first, and their costs."""

    def __init__(self, game: RecordedGame, review: Review) -> None:
        self.game = game
        self.review = review
        self.mistakes = review.worst(len(review.moves))
        self.name = names_in_reasons(game.board)[review.seat]
        self.is_own = review.seat == game.own_seat
        self.who = "you" if self.is_own else self.name
        self.whose = whose(game, review.seat)
        self._who_first = "You" if self.is_own else self.name

    def estimates(self) -> str:
        return f"These are the expert's estimates, by what {self.who} knew at each move."

    def who_is_you(self) -> str:
        """Explain who "you" is in the boards and reasons of another's review."""
        return "" if self.is_own else f'Below, "you" is {self.name}.'

    def describe_chart(self) -> list[str]:
        """Describe the chart in sentences."""
        review, by_round = self.review, dict[int, list[int]]()
        for move in review.moves:
            by_round.setdefault(self.game.rounds[move.step], []).append(percent(move.chance))
        said = [f"The chance of winning for {self.who} began at {percent(review.start)}%."]
        for number, chances in by_round.items():
            low, high = min(chances), max(chances)
            span = f"it was between {low}% and {high}%, and last" if low < high else "it was"
            said.append(f"In round {number} {span} {chances[-1]}%.")
        return said

    def summary(self) -> str:
        return " ".join(summarize(self.review, "" if self.is_own else self.name))

    def not_judged(self) -> str:
        """Say how many moves were made for the seat, and by whom."""
        skipped = [self.game.record.moves[step] for step in self.review.skipped]
        late = sum(bool(made.timeout) for made in skipped)
        counts = {"a stand-in": len(skipped) - late, "the referee when time ran out": late}
        made = [f"{counted(count, 'move')} by {who}" for who, count in counts.items() if count]
        said = [f"Not judged, and counted as luck: {listing(made, 'and')}."] if made else []
        if self.review.seat in self.game.forfeits and late == len(skipped):  # an older record
            said.append("A stand-in made the moves after the forfeit.")
        return " ".join(said)

    def when(self, move: ReviewedMove) -> str:
        return f"Round {self.game.rounds[move.step]}, move {move.step + 1}"

    def cost(self, move: ReviewedMove) -> str:
        return move.points_text or f"{percent(move.loss)}%"

    def verdict(self, move: ReviewedMove) -> str:
        played, best = map(self.game.board.command, (move.played, move.best))
        if move.points_text:
            return (
                f"{self._who_first} played {played}, from far behind. "
                f"Better by about {move.points_text}: {best}."
            )
        after = percent(move.chance)
        return (
            f"{self._who_first} played {played} ({after}% to win). "
            f"Better: {best} ({min(100, after + percent(move.loss))}%)."
        )
