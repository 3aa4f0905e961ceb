"""This module words chances and reviews for a newcomer, alike in every front end."""

from typing import TYPE_CHECKING

from vabanque_protocol.text import counted

if TYPE_CHECKING:
    from .api import Review

_EVEN = 0.05  # luck or mistakes within this much chance are not worth a word
_LUCK = "Luck, meaning the hidden cards and the others' moves,"


def chance_in_words(chance: float) -> str:
    percent = round(100 * chance)
    return {0: "under 1%", 100: "over 99%"}.get(percent, f"about {percent}%")


def summarize(review: "Review", name: str = "") -> list[str]:
    """Tell the result, the play and the luck. Without a `name`, the seat is called "you"."""
    who, whose = (name, f"{name}'s") if name else ("you", "your")
    subject = name or "You"
    return [_result(review, subject, whose), *_play(review, subject, whose), _luck(review, who)]


def _result(review: "Review", who: str, whose: str) -> str:
    if review.ending == "abandoned":
        chance = chance_in_words(review.result)
        return f"The game was abandoned when {whose} chance to win was {chance}."
    if review.ending == "forfeited":
        return f"{who} had the best score, but a forfeit counts as a loss."
    if 0 < review.result < 1:
        return f"{who} shared the win."
    return f"{who} {'won' if review.result else 'lost'}."


def _play(review: "Review", who: str, whose: str) -> list[str]:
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


def _luck(review: "Review", who: str) -> str:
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
