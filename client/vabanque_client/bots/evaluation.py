"""`evaluate` measures how often one bot beats another, over many games in this process."""

import sys
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from vabanque_protocol.wire.value import value_class

from ..confidence import interval
from .api import Bot
from .arguments import check_integer, check_seed, check_setup
from .offline import play

Entry = Bot | type[Bot] | str


@value_class
class Evaluation:
    """This is a bot's share of the wins, with its 95% interval. An even share is 1 / players."""

    share: float
    low: float
    high: float
    games: int


def evaluate(
    game: str,
    bot: Entry,
    rival: Entry,
    *,
    games: int,
    players: int = 4,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Evaluation:
    """Play `bot` in each seat in turn, with `rival` in all the others. A tie is split.

    Each is a built-in strategy's name, an instance, or a class, which is made anew for each seat
    and game. Raises `ValueError` for a wrong argument, and `BotError`.
    """
    setup = check_setup(game, players, options)
    games = check_integer("games", games, 1)
    seeds = Random(check_seed(seed))
    wins = 0.0
    for number in _with_progress(range(games)):
        own_seat = number % setup.players
        bots = [instance_of(bot if seat == own_seat else rival) for seat in range(setup.players)]
        game_seed = None if seed is None else seeds.getrandbits(64)
        winners = play(game, bots, options=setup.options, seed=game_seed).winners
        if own_seat in winners:
            wins += 1 / len(winners)
    share = wins / games
    low, high = interval(wins, games)
    # Rounding can leave a share of 0 or 1 just outside its interval.
    return Evaluation(share, min(low, share), max(high, share), games)


def instance_of(entry: Entry) -> Bot | str:
    return entry() if isinstance(entry, type) else entry


def _with_progress(games: range) -> Iterable[int]:
    if not (sys.stderr and sys.stderr.isatty()):
        return games
    from tqdm import tqdm  # only here, or every bot would start later

    return tqdm(games, unit="game", leave=False)
