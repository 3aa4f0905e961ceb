"""A league keeps these aggregates of its games in memory."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from attrs import Factory, define

from ..play.crashes import crash_in
from ..results import GameResult, Ranking, SeatResult, places, ranking_of
from ..standings import Standings

WORST_GAMES = 3
_QUOTED_MESSAGE = re.compile(r": .*?(?=; then |$)")  # in a fault's text. It varies with the move


class Loss(NamedTuple):
    """This tuple rates how badly one seat lost a game. It sorts from the mildest to the worst."""

    forfeited: bool
    had_fault: bool
    place: int
    behind: int  # by how much it trails the winner
    number: int
    seat: int


@define
class DistinctFault:
    """This is one fault of an entrant, with every game in which it came up."""

    text: str  # as in its first game, like the next three
    cause: str  # such as "KeyError: 'red'", or empty
    place: str  # such as "bot.py, line 12", or empty
    output: str  # the traceback, or else what it printed last
    games: dict[int, int] = Factory(dict)  # the entrant's seat, by the game's number
    wordings: Counter[str] = Factory(Counter)  # of the cause or the text, whose values may vary


@define
class Troubles:
    """This class collects what went wrong for one entrant."""

    late: Counter[int] = Factory(Counter)  # its late moves, by the game's number
    _faults: dict[Hashable, DistinctFault] = Factory(dict)
    _forfeits: list[Loss] = Factory(list)  # the worst first,
    _played_out: list[Loss] = Factory(list)  # as are these

    @property
    def losses(self) -> list[Loss]:
        """Its worst losses. Forfeits do not crowd out the others, which show more of its play."""
        forfeits = self._forfeits[: max(1, WORST_GAMES - len(self._played_out))]
        return _worst([*forfeits, *self._played_out])

    @property
    def faults(self) -> list[DistinctFault]:
        """Its distinct faults, the most frequent first."""
        return sorted(self._faults.values(), key=lambda fault: -len(fault.games))

    def add_fault(self, number: int, seat: int, result: SeatResult) -> None:
        crash = crash_in(result.error_output)
        fault = DistinctFault(result.fault, "", "", crash.traceback if crash else "")
        key: list[object] = [_QUOTED_MESSAGE.sub("", result.fault)]
        # The last words of a program that was stopped or refused are no cause.
        if crash and (crash.place or "exited" in result.fault):
            fault.cause, fault.place = crash.cause, crash.place
            key.append(crash.kind)
        known = self._faults.setdefault(tuple(key), fault)
        known.games.setdefault(number, seat)
        known.wordings[fault.cause or fault.text] += 1

    def add_loss(self, loss: Loss) -> None:
        kept = self._forfeits if loss.forfeited else self._played_out
        if len(kept) < WORST_GAMES or loss > kept[-1]:
            kept[:] = _worst([*kept, loss])


def _worst(losses: list[Loss]) -> list[Loss]:
    by_game = {loss.number: loss for loss in sorted(losses)}  # one may fill several seats
    return sorted(by_game.values(), reverse=True)[:WORST_GAMES]


@define(eq=False)
class Totals:
    """The totals hold a league's standings, each ranking's count and each entrant's troubles."""

    standings: Standings
    rankings: Counter[Ranking] = Factory(Counter)
    troubles: defaultdict[int, Troubles] = Factory(lambda: defaultdict(Troubles))

    def add(self, game: GameResult) -> None:
        self.standings.add(game)
        self.rankings[ranking_of(game)] += 1
        number = self.standings.games
        best = max(seat.score for seat in game)
        winners = {seat.entrant for seat in game if seat.win}
        for seat, (result, place) in enumerate(zip(game, places(game), strict=True)):
            troubles = self.troubles[result.entrant]
            if result.fault:
                troubles.add_fault(number, seat, result)
            if result.timeouts:
                troubles.late[number] += result.timeouts
            if result.entrant not in winners:
                behind = best - result.score
                troubles.add_loss(
                    Loss(bool(result.forfeited), bool(result.fault), place, behind, number, seat)
                )
