"""This simulation checks that ratings' intervals cover 95%, and `--compare` errs as it says.

The games are drawn from the Plackett-Luce model, so the true ratings are known. `CASES` lists the
kinds of league. Each gets 6,000 ratings, so its coverage is good to about ±0.6%. The share of real
gaps that are false is the mean over its leagues.

`--compare`'s test then runs 2,000 times for each row, so an error rate is good to about ±1%. A true
share is of the games that are not level. The middle columns are the verdicts. The test may err 5%
of the time at a share of 50%, and 5% at 60%.

It exits 1 if a figure is outside what the arena states.
"""

import argparse
import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from support import league_model as model
from vabanque_client.arena.comparison import FALSE_ALARMS, MISSES, Comparison, Decision
from vabanque_client.arena.league.ratings import POINTS
from vabanque_client.arena.results import Ranking, ranking_of
from vabanque_client.arena.schedule import comparison_lineup

LEAST_COVERAGE = 0.935
SLACK = 0.012  # for the simulation's own error


class Case(NamedTuple):
    """A case is a kind of league to simulate."""

    name: str
    entrants: int
    seats: int
    games: int
    spread: float = 175  # the standard deviation of the true ratings
    grain: float = 0


CASES = [
    Case("12 entrants, 400 games", 12, 4, 400),
    Case("12 entrants, 40 games", 12, 4, 40),
    Case("The same, far apart: some never win or never lose", 12, 4, 40, spread=500),
    Case("12 equal entrants, 400 games", 12, 4, 400, spread=0),
    Case("The same, with many ties", 12, 4, 400, spread=0, grain=0.4),
    Case("2 entrants, one in three seats, 100 games", 2, 4, 100),
    Case("100 entrants, 6 seats, 2,000 games", 100, 6, 2000),
]


def intervals(case: Case, ratings: int, rng: Random) -> bool:
    lineups = list(model.lineups(case.entrants, case.seats, case.games, rng))
    covered: list[bool] = []
    wrong: list[float] = []
    while len(covered) < ratings:
        strengths = [rng.gauss(0, case.spread / POINTS) for _ in range(case.entrants)]
        fitted = model.fit_games([model.play(each, strengths, rng, case.grain) for each in lineups])
        covered += model.covered(fitted, strengths)
        false = sum(strengths[a] <= strengths[b] for a, b in fitted.real_gaps)
        wrong.append(false / (len(fitted.real_gaps) or 1))
    coverage = statistics.mean(covered)
    print(f"| {case.name} | {coverage:.1%} | {statistics.mean(wrong):.1%} |", flush=True)
    return coverage >= LEAST_COVERAGE and statistics.mean(wrong) <= 0.05 + SLACK


def with_edge(edge: float, seats: int, rng: Random) -> Iterator[Ranking]:
    """Yield games of which entrant 0 takes the share `edge`, level ones aside."""
    pairs = []  # a game and its mirror image, the better for entrant 0 first
    for _ in range(5000):
        ranking = ranking_of(model.play(comparison_lineup([0, 1], seats, rng), [0, 0], rng))
        mirrored = tuple((place, 1 - entrant) for place, entrant in ranking)
        alone = Comparison(0, 1)
        alone.add(ranking)
        pairs.append((ranking, mirrored) if alone.won else (mirrored, ranking))
    while True:
        yield rng.choice(pairs)[rng.random() >= edge]


def sequential_test(edge: float, seats: int, runs: int, rng: Random) -> bool:
    rankings = with_edge(edge, seats, rng)
    tests = [model.compare(rankings) for _ in range(runs)]
    verdicts = Counter(test.verdict for test in tests)
    shares = [verdicts[verdict] / runs for verdict in (*Decision, None)]
    games = statistics.mean(test.games for test in tests)
    cells = " | ".join(f"{share:.1%}" for share in shares)
    print(f"| {edge:.0%} | {seats} | {cells} | {games:.0f} |", flush=True)
    if edge == 0.5:
        return shares[0] + shares[1] <= FALSE_ALARMS + SLACK
    return edge < 0.6 or 1 - shares[0] <= MISSES + SLACK


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--ratings", type=int, default=6000, help="for each kind of league")
    parser.add_argument("--tests", type=int, default=2000, help="for each kind of comparison")
    args = parser.parse_args()
    rng = Random(1)
    print("| League | Intervals that cover | Real gaps that are false |\n|---|---|---|")
    passed = [intervals(case, args.ratings, rng) for case in CASES]
    print("\n| The first's true share | Seats | First | Second | Equal | Undecided | Mean games |")
    print("|---" * 7 + "|")
    kinds = [(0.5, 4), (0.5, 3), (0.55, 4), (0.6, 4), (0.6, 3), (0.75, 4)]
    passed += [sequential_test(edge, seats, args.tests, Random(2)) for edge, seats in kinds]
    sys.exit(0 if all(passed) else "A figure is outside what the arena states.")


if __name__ == "__main__":
    main()
