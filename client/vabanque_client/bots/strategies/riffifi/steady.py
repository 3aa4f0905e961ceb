"""Rules of thumb: what a card wins now, what it spoils, and what it would be worth if kept."""

from typing import NamedTuple

from ...api import RiffifiTurn
from ..budget import Advice, Budget
from .greedy import play_by
from .playout import Style


class Heuristic(NamedTuple):
    """The weights by which a card is valued.

    The defaults come from hill-climbing against `greedy` and against earlier defaults.
    """

    survives: float = 0.41  # a card's chance to outlast each unseen lower one,
    tempts: float = 0.1  # less this for each pip
    kept: float = 0.14  # the part of its chips that each unseen higher card leaves it
    spoils: float = 0.02  # for each pip knocked out
    clears: float = 0.38  # for each higher card in hand, which it makes safer
    held: float = 0.79  # the part of its value that it promises for later,
    doubted: float = 0.72  # times this for each unseen lower card,
    threatens: float = 0.19  # plus this for each unseen higher card
    haste: float = 1.38  # how fast that promise fades as the turns run out

    def worth(self, value: int, below: int, mine: int, theirs: int, up: int, turns: int) -> float:
        now = self.clears * mine
        if not up or value < up:
            survives = max(0.0, self.survives - self.tempts * value) ** below
            now += value * survives * self.kept**theirs + self.spoils * up
        later = self.held * value * self.doubted**below + self.threatens * theirs
        return float(now - later * (1 - 1 / turns**self.haste))


STYLE = Style(Heuristic().worth)


def advise(turn: RiffifiTurn, budget: Budget) -> Advice:
    return play_by(STYLE, turn)
