"""This module reviews one seat's play in a recorded game, and sums it up in words."""

from collections.abc import Callable, Sequence
from typing import Literal

from attrs import Factory, frozen

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import counted

from ..bots.arguments import check_integer, check_seed, wrong
from ..bots.records import Record, steps_made_for

SAMPLES = 128
_MOST_SAMPLES = 100_000
_EVEN = 0.05  # luck or mistakes within this much chance are not worth a word
_LUCK = "Luck, meaning the hidden cards and the others' moves,"

Ending = Literal["played", "abandoned", "forfeited"]


@frozen(kw_only=True)
class ReviewedMove:
    """This is one move, judged by what its seat knew. Its figures are winning chances, 0 to 1."""

    step: int
    """`record.turn(step)` is what the seat knew."""
    played: Move
    best: Move
    """`played` itself, unless the hint's move, or one that it calls fine, is clearly better."""
    loss: float
    """How much more `best` would have given. It is above 0 for every mistake."""
    level_loss: float
    """What the score that it gave away is worth in a level game. Noise can put it below 0."""
    chance: float
    """The chance of winning after `played`."""
    reason: str
    """Why `best` is better, if it is."""
    points: float = 0.0
    """The score that a mistake gave away by the round's end, against the rivals' mean."""
    points_text: str = ""
    """`points` in words, if they alone make it a mistake, since the seat was far behind."""


@frozen(kw_only=True)
class Review:
    """A review holds the expert's estimates of a seat's game. `start + luck - cost` is `result`."""

    seat: int
    moves: list[ReviewedMove]
    """Each of the player's choices, in order. Forced and `skipped` moves are left out."""
    start: float
    """The chance of winning at the start, which is 1 / players."""
    result: float
    """The seat's share of the win. For an abandoned game it is the last estimate."""
    skipped: list[int] = Factory(list)
    """The steps at which a stand-in or the referee moved for the seat. They count as luck."""
    ending: Ending = "played"
    """It is "forfeited" if the seat's score would have won, but for its forfeit."""

    @property
    def summary(self) -> list[str]:
        """The result, the play and the luck, in sentences for a newcomer."""
        return summarize(self)

    @property
    def error(self) -> float:
        """The mean `level_loss`. It compares players, since in a lost game no move costs."""
        return max(0.0, sum(move.level_loss for move in self.moves) / max(len(self.moves), 1))

    @property
    def cost(self) -> float:
        """The sum of the losses of all the seat's mistakes."""
        return sum((move.loss for move in self.moves), 0.0)

    @property
    def luck(self) -> float:
        """The chance of winning that the cards and others' moves gave. Bad luck is below 0."""
        return self.result - self.start + self.cost

    def worst(self, count: int = 3) -> list[ReviewedMove]:
        """Return the mistakes that cost most, the worst first."""
        mistakes = [move for move in self.moves if move.loss]
        mistakes.sort(key=lambda move: (-move.loss, -move.points))
        return mistakes[: check_integer("count", count, 0)]


def review(
    record: Record, seat: int, *, samples: int | None = None, seed: int | None = None
) -> Review:
    """Judge each choice of a seat. More `samples` take longer, and find smaller mistakes.

    The same arguments give the same review. Raises `ValueError` for a wrong one.
    """
    return review_with_progress(record, seat, samples=samples, seed=seed)


def review_with_progress(
    record: Record,
    seat: int,
    *,
    names: Sequence[str] | None = None,
    samples: int | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Review a seat, calling `progress(done, total)` after each choice. It may raise to cancel."""
    if not isinstance(record, Record):
        raise wrong("record", "a Record from load_record(text)", record)
    seat = check_integer("seat", seat, 0, record.players - 1)
    samples = SAMPLES if samples is None else check_integer("samples", samples, 1, _MOST_SAMPLES)
    checked = 0 if seed is None else check_seed(seed)
    from .verdicts import judge  # numpy is slow to import, and a bot may need none

    skipped = steps_made_for(record, seat)
    steps, moves = [step for step in _choices(record, seat) if step not in skipped], []
    for step in steps:
        played = dict(record.moves[step])
        verdict = judge(record.turn(step), played, names or record.names, samples, checked)
        moves.append(ReviewedMove(step=step, played=played, **verdict._asdict()))
        if progress:
            progress(len(moves), len(steps))
    start = 1 / record.players
    ending: Ending = "abandoned"
    if by_scores := record.position(len(record.moves)).winners:
        # A rival's forfeit is luck. The seat's own is not, so it does not count here.
        winners = record.winners if seat in record.winners else by_scores
        result = (seat in winners) / len(winners)
        ending = "forfeited" if result and seat not in record.winners else "played"
    else:
        result = moves[-1].chance if moves else start
    return Review(
        seat=seat, moves=moves, start=start, result=result, skipped=skipped, ending=ending
    )


def _choices(record: Record, seat: int) -> list[int]:
    positions = enumerate(map(record.position, range(len(record.moves))))
    return [step for step, at in positions if at.to_move == seat and len(at.legal) > 1]


def chance_in_words(chance: float) -> str:
    percent = round(100 * chance)
    return {0: "under 1%", 100: "over 99%"}.get(percent, f"about {percent}%")


def summarize(review: Review, name: str = "") -> list[str]:
    """Tell the result, the play and the luck. Without a `name`, the seat is called "you"."""
    who, whose = (name, f"{name}'s") if name else ("you", "your")
    subject = name or "You"
    return [_result(review, subject, whose), *_play(review, subject, whose), _luck(review, who)]


def _result(review: Review, who: str, whose: str) -> str:
    if review.ending == "abandoned":
        chance = chance_in_words(review.result)
        return f"The game was abandoned when {whose} chance to win was {chance}."
    if review.ending == "forfeited":
        return f"{who} had the best score, but a forfeit counts as a loss."
    if 0 < review.result < 1:
        return f"{who} shared the win."
    return f"{who} {'won' if review.result else 'lost'}."


def _play(review: Review, who: str, whose: str) -> list[str]:
    if not review.moves:
        return [f"{who} had no choice to make, so there is no move to judge."]
    mistakes, choices = review.worst(len(review.moves)), counted(len(review.moves), "choice")
    if not mistakes:
        return [f"The expert finds no clear mistake in {whose} {choices}."]
    said = [f"The expert finds {counted(len(mistakes), 'mistake')} in {whose} {choices}."]
    worst, it = mistakes[0], "The worst" if len(mistakes) > 1 else "It"
    if worst.points_text:
        return [*said, f"{it} gave away about {worst.points_text}, from far behind."]
    after = round(100 * worst.chance)
    before = min(100, after + round(100 * worst.loss))
    return [*said, f"{it} cut {whose} chance to win from {before}% to {after}%."]


def _luck(review: Review, who: str) -> str:
    luck, cost = review.luck, review.cost
    side = f"went against {who}" if luck < 0 else f"favoured {who}"
    said = f"{_LUCK} {side if abs(luck) > _EVEN else 'was about even'}"
    if review.ending == "abandoned" or not review.moves:
        return f"{said}."
    if review.result:
        lesson = ", and made up for the mistakes" if cost > _EVEN else ", and sound play used it"
        return f"{said}{lesson if luck > _EVEN else ''}."
    if cost <= _EVEN:
        return f"{said}, and no single move lost this game."
    if cost < -luck:
        return f"{said}, and cost more than the mistakes did."
    return f"{said}, {'so' if abs(luck) <= _EVEN else 'but'} the mistakes mattered more."
