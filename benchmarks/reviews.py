"""This benchmark measures whether reviews can be believed: errors, marks, chances and time.

The seeds begin at 2,000,000, which tuning did not use. A figure after ± is two standard errors,
over games.

`errors` plays games at a table of one of each bot, and reviews each seat. An error is the mean of
`Review.error`. Some neighbours lie within each other's margin, so a few games may put them in the
other order. `Review.cost` does not order the bots at all: one that stays in the game has more to
lose.

`chances` plays games of four experts without search. It takes 12 choices from the second half of
each, and groups those that were given a chance within 5 points of 10%, 30% and 60%. Beyond the
round in play, a chance takes all players as equal. Among unequal players it flatters the weaker.
"""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean, median, stdev

import numpy as np
from attrs import evolve

import vabanque
from vabanque import HouseBot, Record, Review
from vabanque_client.bots.strategies.expert import one_thread
from vabanque_client.review.api import SAMPLES
from vabanque_client.review.verdicts import chance_after, coach_for
from vabanque_protocol.games import GAMES

FIRST_SEED = 2_000_000  # tuning used lower ones
BOTS = ("random", "greedy", "steady", "expert")
GIVEN = (0.1, 0.3, 0.6)  # each with the positions within 5 points of it
POSITIONS = 12  # of each game


def reviewed(game: str, number: int) -> list[tuple[Review, float]]:
    """Play `BOTS` at one table, and return each one's review with the CPU seconds it took."""
    seed = FIRST_SEED + number
    bots = Random(seed).sample(BOTS, len(BOTS))
    record, found = vabanque.load_record(vabanque.play(game, bots, seed=seed).record), []
    for bot in BOTS:
        began = time.process_time()
        found.append((vabanque.review(record, bots.index(bot)), time.process_time() - began))
    return found


def errors(pool: ProcessPoolExecutor, game: str, games: int) -> None:
    tables = list(pool.map(partial(reviewed, game), range(games)))
    for bot, seats in zip(BOTS, zip(*tables, strict=True), strict=True):
        found, seconds = zip(*seats, strict=True)
        means = [review.error for review in found]
        marks = [move.loss > 0 for review in found for move in review.moves]
        print(
            f"{game}, {bot}: error {fmean(means):.4f} ± {2 * stdev(means) / games**0.5:.4f}; "
            f"cost {fmean(review.cost for review in found):.2f}; "
            f"{fmean(marks):.1%} of {len(marks)} moves marked; "
            f"won {fmean(review.result for review in found):.0%}; "
            f"{median(seconds):.1f} s a review, {max(seconds):.1f} at most",
            flush=True,
        )


def chance_at(record: Record, step: int, rng: Random) -> tuple[float, float]:
    """Return the chance that a review gives one move, and its seat's final share of the win."""
    turn = evolve(record.turn(step), rng=rng)
    with one_thread():
        chance = chance_after(coach_for(turn, record.names), record.moves[step], SAMPLES)
    return chance, (turn.seat in record.winners) / len(record.winners)


def chances(game: str, bot: str, number: int) -> list[tuple[float, float]]:
    """Sample `chance_at` in the second half of a game of equals, where chances have spread."""
    seed = FIRST_SEED + number
    played = vabanque.play(game, [HouseBot(bot, think_ms=0)] * 4, seed=seed)
    record, rng = vabanque.load_record(played.record), Random(seed)
    steps = [step for step in range(len(record.moves)) if len(record.position(step).legal) > 1]
    return [
        chance_at(record, step, rng) for step in rng.sample(steps[len(steps) // 2 :], POSITIONS)
    ]


def calibration(pool: ProcessPoolExecutor, game: str, bot: str, games: int) -> None:
    given, won = np.array(list(pool.map(partial(chances, game, bot), range(games)))).T
    for centre in GIVEN:
        is_near = abs(given - centre) < 0.05
        count, gaps = is_near.sum(), ((won - given) * is_near).sum(axis=0)
        # Positions of one game share its winner, so the error is taken over games.
        margin = 2 * gaps.std() * games**0.5 / count
        print(
            f"{game}, four {bot}: {count} positions given {given[is_near].mean():.1%} "
            f"were won {won[is_near].mean():.1%} ± {100 * margin:.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=("errors", "chances"))
    parser.add_argument("--game", choices=GAMES, action="append")
    parser.add_argument("--games", type=int, help="default: 16 for errors, 500 for chances")
    parser.add_argument("--bot", choices=BOTS, default="expert", help="in all seats, for chances")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        for game in args.game or GAMES:
            if args.trial == "errors":
                errors(pool, game, args.games or 16)
            else:
                calibration(pool, game, args.bot, args.games or 500)


if __name__ == "__main__":
    main()
