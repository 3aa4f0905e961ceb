"""This module decides who plays each game, and in which seats."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from attrs import Factory, define

_FAR_AHEAD = 2  # a veteran has more games than this over the others, and so began before them


@define(eq=False)
class Schedule:
    """A schedule balances games, opponents and seats. Its cost does not grow with history."""

    _seats: int
    _rng: Random
    _anchor: int | None = None
    _anchor_share: int = 1  # it plays this many games for each game of another entrant
    _games: int = 0
    _anchor_games: int = 0
    _played: Counter[int] = Factory(Counter)
    _met: Counter[tuple[int, int]] = Factory(Counter)
    _sat: Counter[tuple[int, int]] = Factory(Counter)

    def count(self, lineup: Sequence[int]) -> None:
        """Record a lineup that was played, in this run or an earlier one."""
        self._games += 1
        self._played.update(set(lineup))
        if self._anchor is not None and self._anchor in lineup:
            self._anchor_games += 1
            self._played[self._anchor] = math.ceil(self._anchor_games / self._anchor_share)
        self._met.update(itertools.permutations(lineup, 2))
        self._sat.update(enumerate(lineup))

    def next(self, entrants: Sequence[int]) -> list[int]:
        """Return an entrant for each seat. With too few entrants, the last fills the rest.

        Those who have played least, and met least, play next, in the seats that they have had
        least. So a late entrant is in every game until it has caught up.
        """
        waiting = self._rng.sample(entrants, len(entrants))
        waiting.sort(key=lambda entrant: entrant != self._anchor)  # among equals, it plays first
        chosen: list[int] = []
        while waiting and len(chosen) < self._seats:
            chosen.append(self._least_played(waiting, chosen))
            waiting.remove(chosen[-1])
        if veterans := self._veterans_due(waiting, chosen):
            chosen[-1] = self._least_played(veterans, chosen[:-1])
        chosen += [entrants[-1]] * (self._seats - len(chosen))
        seated = min(
            itertools.permutations(chosen),
            key=lambda order: sum(self._sat[place] for place in enumerate(order)),
        )
        self.count(seated)
        return list(seated)

    def _least_played(self, waiting: list[int], chosen: list[int]) -> int:
        least = min(self._played[entrant] for entrant in waiting)
        return min(
            (entrant for entrant in waiting if self._played[entrant] == least),
            key=lambda entrant: sum(self._met[entrant, other] for other in chosen),
        )

    def _veterans_due(self, waiting: list[int], chosen: list[int]) -> list[int]:
        """Return the veterans, if one of them should take a seat in this game.

        Late entrants who met only each other could not be rated against the rest. They still play
        twice as often as any veteran.
        """
        limit = max(self._played[entrant] for entrant in chosen) + _FAR_AHEAD
        veterans = [entrant for entrant in waiting if self._played[entrant] > limit]
        if not veterans:
            return []
        late = len(waiting) + len(chosen) - len(veterans)
        period = math.ceil(2 * late / (len(veterans) * (self._seats - 1)))
        return [] if self._games % period else veterans


def comparison_lineup(entrants: Sequence[int], seats: int, rng: Random) -> list[int]:
    """Seat the first two entrants on equal terms, with the others or with copies of the two.

    The seats are random and do not rotate, since a sequential test needs independent games.
    """
    pair, rest = rng.sample(entrants[:2], 2), list(entrants[2:])
    fillers = rng.sample(rest, len(rest)) or pair
    lineup = [*pair, *itertools.islice(itertools.cycle(fillers), seats - 2)]
    return rng.sample(lineup, seats)
