"""This benchmark sets one bare policy against a table of an older release's, in batched games.

It plays every table size with the default options, and with each other option in turn. All cells
together take about five CPU minutes.

- The bare policy is the expert without a search. Both sides run in today's code. The older
  weights come from git, so the clone must have their commit.
- Seats rotate, and ties are split. A cell gives the share of wins with Wilson's 95% interval, and
  the same as a multiple of an even share.
- Published figures use the default seed. Choose between weights on another.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vabanque_client.bots.strategies import expert_of, network
from vabanque_client.bots.strategies.expert import one_thread
from vabanque_client.bots.strategies.model import bare_actions
from vabanque_client.bots.strategies.network import Weights
from vabanque_client.confidence import interval
from vabanque_client.engine import ENGINES
from vabanque_protocol.cli_args import whole
from vabanque_protocol.games import GAMES, Setup

_BATCH = 600  # games; every table size divides it


def setups(game: str) -> Iterator[tuple[str, Setup]]:
    """Yield each size with the defaults, with each switch on, and with a single round."""
    for players in GAMES[game].player_counts:
        yield "", Setup.of(game, players, {})
        for option, default in GAMES[game].default_options(players).items():
            if default is False:
                yield option, Setup.of(game, players, {option: True})
            elif option == "rounds":
                yield "rounds=1", Setup.of(game, players, {option: 1})


def released_weights(game: str, commit: str) -> Weights:
    source = f"{commit}:client/vabanque_client/bots/strategies/{game}/weights.npz"
    shown = subprocess.run(["git", "show", source], cwd=Path(__file__).parent, capture_output=True)
    if shown.returncode:
        sys.exit(f"This copy lacks {source}. Use a full clone.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "weights.npz")
        path.write_bytes(shown.stdout)
        return network.load(path)


def wins(setup: Setup, own: Weights, rivals: Weights, size: int, rng: np.random.Generator) -> float:
    """Play one batch of games, and return how many of them `own` wins."""
    model, engine = (
        expert_of(setup.game.name).model,
        ENGINES[setup.game.name].start(setup, size, rng),
    )
    seats = engine.games % setup.players
    while not engine.is_over:
        mask, is_own = engine.mask(), engine.to_move() == seats
        actions = np.empty(size, np.intp)
        for weights, games in ((own, np.flatnonzero(is_own)), (rivals, np.flatnonzero(~is_own))):
            if len(games):
                actions[games] = bare_actions(model, weights, engine.seen(games), mask[games], rng)
        engine.play(actions)
    return float(engine.shares()[engine.games, seats].sum())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("game", choices=list(GAMES))
    add("weights", type=Path, nargs="?", help="a weights.npz (default: the game's own)")
    add("--against", default="79d6ae8", metavar="COMMIT", help="(default: %(default)s)")
    add("--games", type=whole(1), default=3000, help="for each cell (default: %(default)s)")
    add("--seed", type=whole(0), default=1_000_000)
    add("--only", default="", help='a pattern for cells, as in "5 pass_hands" or "^4$"')
    args = parser.parse_args()
    own = network.load(args.weights or expert_of(args.game).model.weights)
    rivals = released_weights(args.game, args.against)
    print("| Players | Option | Games | Wins | 95% | Times an even share |\n" + "|---" * 6 + "|")
    for number, (option, setup) in enumerate(setups(args.game)):
        if not re.search(args.only, f"{setup.players} {option}".strip()):
            continue
        rng, games = np.random.default_rng([args.seed, number]), args.games
        with one_thread():
            sizes = [min(_BATCH, games - done) for done in range(0, games, _BATCH)]
            won = sum(wins(setup, own, rivals, size, rng) for size in sizes)
        low, high = interval(won, games)
        figures = [setup.players, option, games, f"{won / games:.1%}", f"{low:.1%} to {high:.1%}"]
        print("|", *(f"{figure} |" for figure in figures), f"{setup.players * won / games:.2f} |")


if __name__ == "__main__":
    main()
