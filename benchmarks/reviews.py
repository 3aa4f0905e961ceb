"""This benchmark measures whether reviews and hints can be believed, and how long they take.

The seeds begin at 3,000,000, which tuning did not use. A figure after ± is two standard errors,
over games.

`errors` plays games at a table of one of each bot, and reviews each seat. An error is the mean of
`Review.error`. Some neighbours lie within each other's margin, so a few games may put them in the
other order. `Review.cost` does not order the bots at all: one that stays in the game has more to
lose.

`chances` plays games of four experts without search. It takes 12 choices from the second half of
each, and groups those that were given a chance within 5 points of 10%, 30% and 60%. Beyond the
round in play, a chance takes all players as equal. Among unequal players it flatters the weaker.

`hints` plays games at every table size, with one seat that follows the hints against `steady`. It
times each hint, and finds the sentence that fills most of a game's reasons, with its numbers,
names, colours and tables masked.
"""

import argparse
import os
import re
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean, median, stdev
from typing import Any

import numpy as np

import vabanque
from vabanque import HouseBot, Move, Record, Review, Turn
from vabanque_client.bots.strategies import prepare
from vabanque_client.bots.strategies.expert import one_thread
from vabanque_client.review.api import SAMPLES
from vabanque_client.review.judgement import chance_after, coach_for
from vabanque_protocol.games import GAMES
from vabanque_protocol.games.riffifi.cards import COLOURS

FIRST_SEED = 3_000_000  # tuning used lower ones
BOTS = ("random", "greedy", "steady", "expert")
GIVEN = (0.1, 0.3, 0.6)  # each with the positions within 5 points of it
POSITIONS = 12  # of each game
NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Fay")
PARTICULARS = re.compile(
    rf"\b({'|'.join(NAMES)}|[A-L]|a|\d+(,\d+)*|(?i:{'|'.join(COLOURS)})s?"
    r"|(?i:one|two|three|four|five|six|seven|eight|nine)( rivals)?)\b"
)


def commonest(reasons: list[str]) -> tuple[float, str]:
    """Return the masked sentence that most of these reasons hold, after its share of them."""
    counts = Counter[str]()
    for reason in reasons:
        masked = re.sub(r"#((,| or| and)? #)+", "#", PARTICULARS.sub("#", reason))
        masked = masked.replace("By contrast, ", "").replace("chips", "chip").lower()
        counts.update(set(masked.removesuffix(".").split(". ")))
    ((sentence, count),) = counts.most_common(1)
    return count / len(reasons), sentence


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


def chance_at(record: Record, step: int) -> tuple[float, float]:
    """Return the chance that a review gives one move, and its seat's final share of the win."""
    turn = record.turn(step)
    with one_thread():
        chance = chance_after(coach_for(turn, record.names), record.moves[step], SAMPLES)
    return chance, (turn.seat in record.winners) / len(record.winners)


def chances(game: str, bot: str, number: int) -> list[tuple[float, float]]:
    """Sample `chance_at` in the second half of a game of equals, where chances have spread."""
    seed = FIRST_SEED + number
    played = vabanque.play(game, [HouseBot(bot, think_ms=0)] * 4, seed=seed)
    record, rng = vabanque.load_record(played.record), Random(seed)
    steps = [step for step in range(len(record.moves)) if len(record.position(step).legal) > 1]
    return [chance_at(record, step) for step in rng.sample(steps[len(steps) // 2 :], POSITIONS)]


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


class Follower:
    """This bot plays each hint, and keeps its reason and the CPU seconds that it took."""

    def __init__(self) -> None:
        self.reasons: list[str] = []
        self.seconds: list[float] = []

    def move(self, turn: Turn[Any, Any]) -> Move:
        began = time.process_time()
        found = vabanque.hint(turn, NAMES)
        self.seconds.append(time.process_time() - began)
        self.reasons.append(found.reason)
        return found.move


def followed(game: str, number: int) -> Follower:
    sizes, follower = GAMES[game].player_counts, Follower()
    prepare("expert")
    rivals = ["steady"] * (sizes[number % len(sizes)] - 1)
    vabanque.play(game, [follower, *rivals], seed=FIRST_SEED + number)
    return follower


def hints(pool: ProcessPoolExecutor, game: str, games: int) -> None:
    followers = list(pool.map(partial(followed, game), range(games)))
    seconds = [each for follower in followers for each in follower.seconds]
    shares = sorted(commonest(follower.reasons) for follower in followers)
    print(
        f"{game}: {len(seconds)} hints take {median(seconds):.2f} s, {max(seconds):.2f} at most; "
        f"the commonest sentence fills {median(share for share, _ in shares):.0%} of a game's, "
        f"{shares[-1][0]:.0%} at most: {shares[-1][1]}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=("errors", "chances", "hints"))
    parser.add_argument("--game", choices=GAMES, action="append")
    parser.add_argument("--games", type=int, help="default: 500 for chances, else 16")
    parser.add_argument("--bot", choices=BOTS, default="expert", help="in all seats, for chances")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        for game in args.game or GAMES:
            if args.trial == "errors":
                errors(pool, game, args.games or 16)
            elif args.trial == "hints":
                hints(pool, game, args.games or 16)
            else:
                calibration(pool, game, args.bot, args.games or 500)


if __name__ == "__main__":
    main()
