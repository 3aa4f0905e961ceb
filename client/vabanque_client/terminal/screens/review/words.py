"""This module puts a review into sentences."""

from vabanque_protocol.text import counted, listing

from ....review.api import Review, ReviewedMove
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
        "A mistake is a move that was clearly worse than another. Its cost is the chance of "
        "winning that it gave away: from 30% to 20% is a cost of 10%. Luck can give a chance "
        "back, to be lost again, so the costs can add up to over 100%.",
    ),
    (
        "Luck",
        "All else that moved the chance: the cards, and what the others did. The even start, "
        "less the mistakes, plus or less the luck, is the result.",
    ),
]

_NAME_WIDTH = 16


def percent(share: float) -> int:
    return round(100 * share)


def _percents(shares: list[float]) -> list[int]:
    """Round shares to percentages that add up to their rounded sum."""
    whole = [int(100 * share) for share in shares]
    nearest_up = sorted(range(len(shares)), key=lambda at: whole[at] - 100 * shares[at])
    for at in nearest_up[: percent(sum(shares)) - sum(whole)]:
        whole[at] += 1
    return whole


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
        costs = _percents([move.loss for move in self.mistakes])
        self.costs = {move.step: cost for move, cost in zip(self.mistakes, costs, strict=True)}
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

    def balance(self) -> str:
        """Sum up play and luck. Luck takes the rounding error, so that the figures add up."""
        start, result = percent(self.review.start), percent(self.review.result)
        error = sum(self.costs.values())
        luck = result - start + error
        mistakes = counted(len(self.mistakes), "mistake")
        play = f"cost {error}% in {mistakes}" if self.mistakes else "cost nothing"
        fortune = f"{'added' if luck > 0 else 'cost'} {abs(luck)}%" if luck else "came out even"
        return (
            f"From an even start of {start}%, {self.whose} own play {play}. "
            f"Luck, which includes the others' play, {fortune}. "
            f"That makes {result}%{self._ending()}."
        )

    def no_mistake(self) -> str:
        if not self.review.moves:
            return f"{self._who_first} had no choice to make, so there is no move to judge."
        choices = counted(len(self.review.moves), "choice")
        return f"No move stands out: the expert finds no clear mistake in {self.whose} {choices}."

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

    def verdict(self, move: ReviewedMove) -> str:
        command, after = self.game.board.command, percent(move.chance)
        return (
            f"{self._who_first} played {command(move.played)} ({after}% to win). "
            f"Better: {command(move.best)} ({min(100, after + self.costs[move.step])}%)."
        )

    def _ending(self) -> str:
        record, seat = self.game.record, self.review.seat
        if record.reason == "abandoned":
            return " when the game was abandoned"
        if seat in self.game.forfeits:
            return " by the scores, and a forfeit counts as a loss"
        if seat not in record.winners:
            return ": a loss"
        return ": a win" if len(record.winners) == 1 else ": a shared win"
