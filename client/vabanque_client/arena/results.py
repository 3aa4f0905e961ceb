"""These functions turn a game's outcome into what is counted: forfeits, results and places."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vabanque_protocol.games.record import Forfeit, Record

from .play.conduct import Conduct
from .play.job import Outcome

FORFEITED = 99  # the place of a seat that forfeits: behind all others

# A place and an entrant for each seat, best first. Equal scores share a place.
Ranking = tuple[tuple[int, int], ...]


class SeatResult(NamedTuple):
    """This is one seat's result in one game. A forfeit has no score and no share of the win."""

    entrant: int
    score: int
    win: float
    forfeited: bool = False
    fault: str = ""
    error_output: str = ""  # kept only with a fault
    timeouts: int = 0
    moves: int = 0
    seconds: float = 0.0
    peak_mb: float = 0.0


GameResult = Sequence[SeatResult]  # by seat


def record_of(outcome: Outcome) -> Record:
    seats = enumerate(outcome.conduct)
    forfeits = [Forfeit(seat, _fault(conduct)) for seat, conduct in seats if conduct.disqualified]
    return outcome.record.with_forfeits(forfeits)


def game_of(lineup: Sequence[int], outcome: Outcome) -> GameResult:
    record = record_of(outcome)
    return [
        SeatResult(
            entrant,
            0 if conduct.disqualified else record.scores[seat],
            1 / len(record.winners) if seat in record.winners else 0.0,
            conduct.disqualified,
            _fault(conduct),
            conduct.error_output if conduct.fault else "",
            conduct.timeouts,
            conduct.moves,
            conduct.seconds,
            conduct.peak_mb,
        )
        for seat, (entrant, conduct) in enumerate(zip(lineup, outcome.conduct, strict=True))
    ]


def log_of(conduct: Conduct) -> str:
    """Return what a seat printed, followed by its fault."""
    lines = [conduct.log.rstrip("\n"), conduct.fault and f"Fault: {conduct.fault.text}"]
    return "".join(f"{line}\n" for line in lines if line)


def places(game: GameResult) -> list[int]:
    """Return each seat's place, counted from 1."""
    scores = sorted((seat.score for seat in game if not seat.forfeited), reverse=True)
    return [FORFEITED if seat.forfeited else 1 + scores.index(seat.score) for seat in game]


def ranking_of(game: GameResult) -> Ranking:
    return tuple(sorted(zip(places(game), (seat.entrant for seat in game), strict=True)))


def pair_results(ranking: Ranking) -> Iterator[tuple[int, int, float]]:
    """Yield the entrants of each ordered pair of seats, and the first one's score: 1, 0.5 or 0."""
    for (place, entrant), (rivals_place, rival) in itertools.permutations(ranking, 2):
        if entrant != rival:
            yield entrant, rival, 0.5 if place == rivals_place else float(place < rivals_place)


def _fault(conduct: Conduct) -> str:
    return conduct.fault.text if conduct.fault else ""
