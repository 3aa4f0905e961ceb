"""`--compare` runs a sequential test (SPRT) of whether one entrant is stronger than another.

It is two of Wald's tests, one for each entrant, of "they are equal" against "it has the edge".
The entrants count as equal once both tests have found so.
"""

import math
from enum import Enum, auto

from vabanque_protocol.text import counted

from .results import Ranking, pair_results

EDGE = 0.6  # the share of the undrawn games that makes an entrant stronger
FALSE_ALARMS = 0.05  # how often equal entrants are told apart, either way round
MISSES = 0.05  # how often an entrant with the edge is not found stronger
MOST_GAMES = 2000  # unless --games says otherwise

_STRONGER = math.log((1 - MISSES) / (FALSE_ALARMS / 2))
_NOT_STRONGER = math.log(MISSES / (1 - FALSE_ALARMS / 2))


class Decision(Enum):
    """A decision is the result of a comparison: which entrant is stronger, if either."""

    FIRST = auto()
    SECOND = auto()
    EQUAL = auto()


class Comparison:
    """This sequential test counts two entrants' games until it reaches a decision."""

    def __init__(self, first: int, second: int) -> None:
        self.pair = first, second
        self.verdict: Decision | None = None
        self.won = self.lost = self.drawn = 0
        self._open = {Decision.FIRST, Decision.SECOND}

    @property
    def games(self) -> int:
        return self.won + self.lost + self.drawn

    def add(self, ranking: Ranking) -> None:
        """Count a game for the entrant whose seats are more often ahead of the other's."""
        leads = [share - 0.5 for a, b, share in pair_results(ranking) if (a, b) == self.pair]
        if self.verdict or not leads:
            return
        self.won += sum(leads) > 0
        self.lost += sum(leads) < 0
        self.drawn += sum(leads) == 0
        counts = {Decision.FIRST: (self.won, self.lost), Decision.SECOND: (self.lost, self.won)}
        for side in list(self._open):
            won, lost = counts[side]
            ratio = won * math.log(2 * EDGE) + lost * math.log(2 * (1 - EDGE))
            if ratio >= _STRONGER:
                self.verdict = side
            elif ratio <= _NOT_STRONGER:
                self._open.remove(side)
        if not self._open:
            self.verdict = Decision.EQUAL

    def lines(self, first: str, second: str) -> list[str]:
        """Describe the result, with the two entrants' labels."""
        verdict = {
            Decision.FIRST: f"Decided: {first} is stronger than {second}.",
            Decision.SECOND: f"Decided: {second} is stronger than {first}.",
            Decision.EQUAL: f"Decided: {first} and {second} are about equal.",
            None: f"Undecided: these games are too few to tell {first} from {second}.",
        }[self.verdict]
        return [
            verdict,
            f"Of {counted(self.games, 'game')}, {first} was ahead in {self.won}, "
            f"behind in {self.lost} and level in {self.drawn}.",
            f"This test (SPRT) tells equal bots apart at most {FALSE_ALARMS:.0%} of the time. "
            f"It misses a lead of {EDGE * 100:.0f} games to {100 - EDGE * 100:.0f} "
            f"at most {MISSES:.0%} of the time.",
        ]
