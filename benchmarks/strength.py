"""This benchmark measures the house bots' strength, with one bot against copies of another.

All cells together take several hours on two cores.

- Seats rotate, and ties are split. The options are the defaults, unless a cell names one.
- A cell gives the share of wins, with Wilson's 95% interval. The cells at other sizes and options
  are small, so most of them cannot tell two experts apart.
- The seeds begin at 1,000,000. Tuning used those below 10,000.
- Experts think by the clock, so two runs differ by a few points, and a slower machine weakens them.
  Today's expert uses less than its time, since it stops once its choice is clear. Give two experts
  that play each other a core that nothing else takes.
- The expert met neither the outsider (support/outsiders.py) nor 62d7fc9's expert in training. It
  did meet rivals like `steady` and `greedy`.
- Nor did it meet the rule-of-thumb players of support/players.py, which says how far each served
  in tuning. Each must win at least an even share against `steady`.

"Cards named" shows whether a bot's face-down cards can be read. The best guess is learned on half
of a cell's games, and tried on the rest. Chance names a third. The guess goes by the card's place
in the order, whether its table is in its owner's reach, and whether it is the richest there.
"""

import argparse
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

sys.path.append(str(Path(__file__).parents[1]))  # for `scripts`

from attrs import evolve

import vabanque
from scripts.releases import install_baseline
from support.old_expert import OldExpert
from support.outsiders import Outsider
from support.players import STYLES, Player
from vabanque import Bot, HouseBot, Move, Turn
from vabanque_client.confidence import interval
from vabanque_protocol.games import GAMES

# Tuning used seeds below 10,000.
FIRST_SEED = 1_000_000
RELEASED = {"old": "62d7fc9", "last": "79d6ae8"}  # earlier experts, and their commits

Laid = tuple[tuple[int, bool, bool], str]  # (place in the order, in reach, richest there), card


class Cell(NamedTuple):
    """A cell is one match-up: a bot against copies of a rival, at one size and option."""

    game: str
    players: int
    bot: str  # a strategy, one of `STYLES`, or "bare": the expert without time
    rivals: str  # a strategy, a style, "outsider", or one of `RELEASED`
    option: str = ""  # a switch that is on

    def __str__(self) -> str:
        return " ".join(map(str, self)).strip()


MAIN = [
    Cell(game, 4, bot, rivals)
    for game, styles in STYLES.items()
    for bot, rivals in [
        *(("steady", "greedy"), ("greedy", "random")),
        *((style, "steady") for style in styles),
        *(("bare", rivals) for rivals in ("old", "outsider", *styles, "steady", "greedy")),
        *(("expert", rivals) for rivals in (*RELEASED, *styles, "steady", "greedy")),
        *(("last", style) for style in styles),
    ]
]
MORE = [
    *(Cell(game, 4, "expert", "outsider") for game in GAMES),
    *(Cell(g, n, "expert", "old") for g in GAMES for n in GAMES[g].player_counts if n != 4),
    *(
        Cell(game, 4, "expert", "old", option)
        for game in GAMES
        for option, default in GAMES[game].default_options(4).items()
        if default is False
    ),
]


class Watched:
    """This wrapper times a bot's moves, and notes where it lays its cards."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.times: list[float] = []
        self.laid: list[Laid] = []

    def move(self, turn: Turn[Any, Any]) -> Move:
        began = time.perf_counter()
        move = self.bot.move(turn)
        self.times.append(time.perf_counter() - began)
        if "card" in move:
            chips, pawn = turn.view["chips"], turn.view["pawns"][turn.seat]
            reach = [(pawn + steps) % len(chips) for steps in range(5)]
            near = move["table"] in reach
            richest = near and chips[move["table"]] == max(chips[table] for table in reach)
            self.laid.append(((len(turn.private["laid"]), near, richest), move["card"]))
        return move


class TimedExpert(HouseBot):
    """This expert thinks by the clock in a seeded game too, where a `HouseBot` counts its work."""

    def move(self, turn: Turn[Any, Any], /) -> Move:
        return super().move(evolve(turn, rng=Random(turn.rng.getrandbits(64))))


def new_bot(name: str, think_ms: int, pythons: Mapping[str, Path]) -> Bot:
    if name == "outsider":
        return Outsider()
    if any(name in styles for styles in STYLES.values()):
        return Player(name)
    if name in RELEASED:
        return OldExpert(pythons[name], think_ms)
    if name == "expert":
        return TimedExpert(name, think_ms=think_ms)
    return HouseBot("expert", think_ms=0) if name == "bare" else HouseBot(name)


def play(
    cell: Cell, think_ms: int, pythons: Mapping[str, Path], number: int
) -> tuple[float, list[float], list[Laid]]:
    seat, watched = number % cell.players, Watched(new_bot(cell.bot, think_ms, pythons))
    rival = new_bot(cell.rivals, think_ms, pythons)
    bots: list[Bot] = [watched if other == seat else rival for other in range(cell.players)]
    options = {cell.option: True} if cell.option else {}
    winners = vabanque.play(cell.game, bots, options=options, seed=FIRST_SEED + number).winners
    return (seat in winners) / len(winners), watched.times, watched.laid


def named(games: Sequence[list[Laid]]) -> str:
    """Return the share of later games' cards that the best guess from earlier games names."""
    half = len(games) // 2
    learned = Counter(laid for game in games[:half] for laid in game)
    guess = {signs: card for (signs, card), _ in reversed(learned.most_common())}
    hits = [guess.get(signs) == card for game in games[half:] for signs, card in game]
    return f"{sum(hits) / len(hits):.0%}" if hits else "-"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=200, help="for each four-player cell")
    parser.add_argument("--more", type=int, default=60, help="for each of the other cells")
    parser.add_argument("--think-ms", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", default="", help='a pattern for cells, as in "riffifi 4 bare"')
    args = parser.parse_args()
    cells = [cell for cell in MAIN + MORE if re.search(args.only, str(cell))]
    print(
        "| Game | Players | Bot | Against | Option | Games | Wins | 95% | ms a move | Cards named |"
    )
    print("|---" * 10 + "|")
    with TemporaryDirectory() as folder, ProcessPoolExecutor(args.jobs) as pool:
        pythons = {}
        for name, commit in RELEASED.items():
            if any(name in (cell.bot, cell.rivals) for cell in cells):
                (home := Path(folder, name)).mkdir()
                pythons[name] = install_baseline(home, commit).commands / "python"
        for cell in cells:
            games = args.games if cell in MAIN else args.more
            games *= 1 if {"expert", *RELEASED} & {cell.bot, cell.rivals} else 2
            results = list(pool.map(partial(play, cell, args.think_ms, pythons), range(games)))
            wins = sum(won for won, _, _ in results)
            times = [seconds for _, moves, _ in results for seconds in moves]
            low, high = interval(wins, games)
            figures = [games, f"{wins / games:.1%}", f"{low:.0%} to {high:.0%}"]
            figures += [f"{1000 * sum(times) / len(times):.3g}", named([r[2] for r in results])]
            print("|", " | ".join(map(str, [*cell, *figures])), "|", flush=True)


if __name__ == "__main__":
    main()
