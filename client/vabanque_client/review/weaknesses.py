"""This module sums up many reviews of one player: in which phases and rounds it gives most away.

It adds up `level_loss`, and not the chance of winning that was lost. A player who is far behind
has no chance left to lose, so by that measure its late moves would all look sound. But no move
counts for more than the chance that the player lacked after it.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from attrs import frozen

from vabanque_protocol.text import counted, listing

from ..bots.records import Record, source_of
from ..bots.strategies import expert_of
from ..confidence import Z
from .api import Review, ReviewedMove

_FEW_GAMES = 8  # with fewer, a standard error is itself too uncertain to go by
_SOUND = 0.002  # an error below this is much like the expert's own


class ReviewedGame(NamedTuple):
    """This is a game's record, with the review of one of its seats."""

    record: Record
    review: Review


class Choice(NamedTuple):
    """A choice is a reviewed move, with its place among the games."""

    game: int  # the index of its `ReviewedGame`
    phase: str
    round: int
    move: ReviewedMove


@frozen
class Part:
    """A part holds the choices of one phase or one round, over all the games."""

    name: str  # such as "walk" or "round 2"
    choices: list[Choice]
    by_game: list[float]  # what they gave away
    share: float  # of what all phases gave away, or all rounds

    @property
    def mistakes(self) -> int:
        return sum(choice.move.loss > 0 for choice in self.choices)

    @property
    def error(self) -> float:
        """What an average choice gave away, as a chance of winning a level game."""
        return max(0.0, sum(self.by_game)) / max(len(self.choices), 1)

    def worst(self, count: int) -> list[Choice]:
        """Return the mistakes that cost most, the worst first."""
        mistakes = [choice for choice in self.choices if choice.move.loss]
        mistakes.sort(key=lambda choice: (-choice.move.loss, -choice.move.points))
        return mistakes[:count]


@frozen(kw_only=True)
class Weaknesses:
    """This is the sum of one player's reviews. Phases and rounds are in the order of play."""

    games: int
    wins: float
    whole: Part
    phases: list[Part]
    rounds: list[Part]
    timeouts: int  # moves that the referee made for the player. They are not judged,
    stand_ins: int  # and nor are these

    def worst(self, count: int = 3) -> list[Choice]:
        """Return the costliest mistakes, of which one at least is from the costliest phase."""
        found = self.whole.worst(count)
        typical = _ranked(self.phases)[0].worst(1) if found else []
        return found if all(choice in found for choice in typical) else found[:-1] + typical

    def findings(self, name: str) -> list[str]:
        """Say where the player gives most away, how sure that is, and what was not judged."""
        return [*self._verdict(name), *self._not_judged()]

    def _verdict(self, name: str) -> list[str]:
        if not self.whole.choices:
            return [f"{name} made no choice of its own, so there is no move to judge."]
        choices = counted(len(self.whole.choices), "choice")
        if not self.whole.mistakes:
            return [f"The expert finds no clear mistake in {name}'s {choices}."]
        said = [f"The expert finds {counted(self.whole.mistakes, 'mistake')} in its {choices}."]
        if all(phase.error < _SOUND for phase in self.phases):
            return [f"{name} gives next to nothing away in any phase.", *said]
        phase, round_ = _ranked(self.phases)[0], _ranked(self.rounds)[0]
        said.insert(0, f"{name} gives most away in the {phase.name} phase: {phase.share:.0%}.")
        if self.games < _FEW_GAMES:
            return [*said, f"That is from only {counted(self.games, 'game')}, so it may be chance."]
        if close := _too_close(self.phases):
            verb = "phases are" if len(close) > 1 else "phase is"
            said.insert(1, f"But the {listing(close, 'and')} {verb} too close to tell from it.")
        if _too_close(self.rounds):
            said.insert(-1, "No one round stands out.")
        elif len(self.rounds) > 1:
            said.insert(-1, f"Its worst round is {round_.name}: {round_.share:.0%}.")
        return said

    def _not_judged(self) -> list[str]:
        counts = {"a stand-in": self.stand_ins, "the referee when time ran out": self.timeouts}
        made = [f"{counted(count, 'move')} by {who}" for who, count in counts.items() if count]
        return [f"Not judged, since it did not make them: {listing(made, 'and')}."] if made else []


def sum_up(games: Sequence[ReviewedGame]) -> Weaknesses:
    """Sum up one player's reviews. All must be of the same game, at any table size."""
    choices, skipped = [], []
    order: dict[str, list[Choice]] = {}
    for index, (record, review) in enumerate(games):
        coach = expert_of(record.game).coach
        order = order or {phase: [] for phase in coach.phases}
        skipped += [source_of(record).moves[step] for step in review.skipped]
        for move in review.moves:
            view = record.position(move.step).view
            choices.append(Choice(index, coach.phase(view), view["round"], move))
    rounds: dict[str, list[Choice]] = {}
    for choice in sorted(choices, key=lambda choice: choice.round):
        order[choice.phase].append(choice)
        rounds.setdefault(f"round {choice.round}", []).append(choice)
    timeouts = sum(bool(made.timeout) for made in skipped)
    return Weaknesses(
        games=len(games),
        wins=sum(1 / len(r.winners) for r, review in games if review.seat in r.winners),
        whole=Part("all", choices, _by_game(choices, len(games)), 1.0),
        phases=_parts(order, len(games)),
        rounds=_parts(rounds, len(games)),
        timeouts=timeouts,
        stand_ins=len(skipped) - timeouts,
    )


def _parts(groups: dict[str, list[Choice]], games: int) -> list[Part]:
    losses = {name: _by_game(choices, games) for name, choices in groups.items() if choices}
    sums = {name: max(0.0, sum(by_game)) for name, by_game in losses.items()}
    total = sum(sums.values()) or 1
    return [Part(name, groups[name], losses[name], sums[name] / total) for name in losses]


def _by_game(choices: list[Choice], games: int) -> list[float]:
    losses = [0.0] * games
    for choice in choices:
        # Far ahead, a safe move may rightly give up points. A cap both ways lets noise cancel.
        lacking = 1 - choice.move.chance
        losses[choice.game] += max(-lacking, min(choice.move.level_loss, lacking))
    return losses


def _ranked(parts: list[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: -part.share)


def _too_close(parts: list[Part]) -> list[str]:
    """Name the parts that may be as costly as the costliest, by their gaps game by game."""
    worst, *others = _ranked(parts)
    close = []
    for part in others:
        gaps = [more - less for more, less in zip(worst.by_game, part.by_game, strict=True)]
        if statistics.fmean(gaps) <= Z * statistics.stdev(gaps) / math.sqrt(len(gaps)):
            close.append(part.name)
    return close
