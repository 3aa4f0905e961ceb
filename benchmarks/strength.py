"""How strong the house bots are: one bot against copies of another, seats rotated, ties split."""

import argparse
import os
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import vabanque
from outsiders import Outsider
from vabanque import Bot, HouseBot, Move, Turn
from vabanque_client.confidence import interval

# Tuning used seeds below 10,000.
FIRST_SEED = 1_000_000

Laid = tuple[tuple[int, bool, bool], str]  # (place in the order, in reach, richest there), card


class Cell(NamedTuple):
    game: str
    players: int
    bot: str
    rivals: str


GAMES = ("vabanque", "riffifi")
MAIN = [
    Cell(game, 4, bot, rivals)
    for bot, rivals in [
        *(("steady", "greedy"), ("greedy", "random")),
        *(("expert", "steady"), ("expert", "greedy"), ("expert", "random")),
    ]
    for game in GAMES
]
MORE = [
    *(Cell(game, 4, "expert", "outsider") for game in GAMES),
    *(Cell("vabanque", players, "expert", "steady") for players in (3, 5, 6)),
    *(Cell("riffifi", players, "expert", "steady") for players in (3, 5)),
]


class Watched:
    """Times a bot, and notes where it lays its cards."""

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


def play(cell: Cell, think_ms: int, number: int) -> tuple[float, list[float], list[Laid]]:
    seat, watched = number % cell.players, Watched(HouseBot(cell.bot, think_ms=think_ms))
    rival = Outsider() if cell.rivals == "outsider" else HouseBot(cell.rivals, think_ms=think_ms)
    bots: list[Bot] = [watched if other == seat else rival for other in range(cell.players)]
    winners = vabanque.play(cell.game, bots, seed=FIRST_SEED + number).winners
    return (seat in winners) / len(winners), watched.times, watched.laid


def named(games: Sequence[list[Laid]]) -> str:
    """The share of cards in the later games that the best guess from the earlier ones names."""
    half = len(games) // 2
    learned = Counter(laid for game in games[:half] for laid in game)
    guess = {signs: card for (signs, card), _ in reversed(learned.most_common())}
    hits = [guess.get(signs) == card for game in games[half:] for signs, card in game]
    return f"{sum(hits) / len(hits):.0%}" if hits else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each four-player cell")
    parser.add_argument("--more", type=int, default=60, help="for each of the other cells")
    parser.add_argument("--think-ms", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    print("| Game | Players | Bot | Against | Games | Wins | 95% | ms a move | Cards named |")
    print("|---" * 9 + "|")
    with ProcessPoolExecutor(args.jobs) as pool:
        for cell in MAIN + MORE:
            games = args.games if cell in MAIN else args.more
            games *= 1 if cell.bot == "expert" else 10
            results = list(pool.map(partial(play, cell, args.think_ms), range(games)))
            if not results:
                continue
            wins = sum(won for won, _, _ in results)
            times = [seconds for _, moves, _ in results for seconds in moves]
            low, high = interval(wins, games)
            figures = [games, f"{wins / games:.1%}", f"{low:.0%} to {high:.0%}"]
            figures += [f"{1000 * sum(times) / len(times):.3g}", named([r[2] for r in results])]
            print("|", " | ".join(map(str, [*cell, *figures])), "|", flush=True)


if __name__ == "__main__":
    main()
