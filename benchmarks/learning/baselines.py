"""This benchmark makes the table of baselines: each bot against three copies of each rival.

It needs the extra `openspiel`, and takes about 50 CPU minutes, most of them for IS-MCTS.

- Each cell is one call of `vabanque.evaluate`, at four seats and with the default options. Seats
  rotate, and ties are split. A cell gives the share of wins, with Wilson's 95% interval.
- Every bot does a fixed amount of work, so a slower machine does not weaken it. All but IS-MCTS
  draw their random numbers from the seed.
- IS-MCTS is examples/ismcts_bot.py. The learner is examples/learner, which plays only Riffifi. It
  is trained anew, in a copy of its folder and with its defaults.
- The bare policy is the expert without a search.
"""

import argparse
import os
import re
import runpy
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from vabanque import Bot, HouseBot, evaluate
from vabanque_protocol.cli_args import whole
from vabanque_protocol.games import GAMES

_EXAMPLES = Path(__file__).parents[2] / "examples"
_BARE = HouseBot("expert", think_ms=0)
_RIVALS = {"`random`": HouseBot("random"), "`steady`": HouseBot("steady"), "bare": _BARE}


class Baseline(NamedTuple):
    """A baseline is a row of the table. The slower a bot is, the fewer games it plays."""

    name: str
    new_bot: Callable[[], Bot]
    games: int
    plays: tuple[str, ...] = tuple(GAMES)


def searcher() -> Bot:
    bot: Bot = runpy.run_path(str(_EXAMPLES / "ismcts_bot.py"))["Searcher"]()
    return bot


def learner() -> Bot:
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(_EXAMPLES / "learner", Path(folder, "learner"))
        train = [sys.executable, str(copy / "train.py"), "--games", "1"]
        subprocess.run(train, stdout=subprocess.DEVNULL, check=True)
        bot: Bot = runpy.run_path(str(copy / "bot.py"))["Learner"]()
    return bot


BASELINES = [
    *(
        Baseline(f"`{name}`", partial(HouseBot, name), 400)
        for name in ("random", "greedy", "steady")
    ),
    Baseline("IS-MCTS", searcher, 20),
    Baseline("The example learner", learner, 400, ("riffifi",)),
    Baseline("The bare policy", lambda: _BARE, 400),
    Baseline("`expert`", partial(HouseBot, "expert"), 100),
]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--games", type=whole(1), help="for every cell (default: 20 to 400, by the bot)")
    add("--seed", type=whole(0), default=1_000_000)
    add("--jobs", type=whole(1), default=os.cpu_count())
    add("--only", default="", help='a pattern for rows, as in "bare|expert"')
    args = parser.parse_args()
    columns = [(game, rival) for game in GAMES for rival in _RIVALS]
    print("| Bot | Games |", *(f"{game.title()}: {rival} |" for game, rival in columns))
    print("|---" * (2 + len(columns)) + "|")
    for baseline in BASELINES:
        if not re.search(args.only, baseline.name, re.IGNORECASE):
            continue
        bot, games, cells = baseline.new_bot(), args.games or baseline.games, []
        for game, rival in columns:
            if game not in baseline.plays:
                cells.append("-")
                continue
            won = evaluate(game, bot, _RIVALS[rival], games=games, seed=args.seed, jobs=args.jobs)
            cells.append(f"{won.share:.0%} ({100 * won.low:.0f}–{100 * won.high:.0f})")
        print("|", *(f"{cell} |" for cell in (baseline.name, games, *cells)), flush=True)


if __name__ == "__main__":
    main()
