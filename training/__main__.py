"""`python -m training GAME FOLDER` trains a network by self-play. The same command resumes."""

import argparse
import math
import sys
from pathlib import Path

from vabanque_client.bots.strategies import strategies_of
from vabanque_protocol.cli_args import whole
from vabanque_protocol.games import GAMES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("game", choices=[game for game in GAMES if "expert" in strategies_of(game)])
    add("folder", type=Path, help="takes the weights, curve.csv and the checkpoint")
    add("--minutes", type=float, default=45, help="of CPU time in all (default: %(default)s)")
    add("--seed", type=whole(0), default=1, help="of the first weights and the games")
    add("--start-from", metavar="WEIGHTS", type=Path, help="in place of random weights")
    add("--skip", metavar="SHARE", type=float, default=0, help="of the schedule, from 0 to 1")
    add("--rival", metavar="WEIGHTS", type=Path, help="a frozen network for some of the games")
    rivals = parser.add_mutually_exclusive_group().add_argument
    rivals("--against", metavar="WEIGHTS", type=Path, help="train against three frozen copies")
    rivals(
        "--exploiter",
        metavar="WEIGHTS",
        type=Path,
        help="the start of rivals that learn to beat it",
    )
    args = parser.parse_args()
    if not 0 < args.minutes < math.inf:
        parser.error("--minutes must be a number above 0.")
    if not 0 <= args.skip <= 1:
        parser.error("--skip must be a number from 0 to 1.")
    if args.against and args.rival:
        parser.error("--against leaves no game for --rival. Give one of them.")
    try:
        from .run import Run
    except ModuleNotFoundError as error:
        sys.exit(f"{error}. Run: uv run --group train python -m training ...")
    try:
        weights = args.start_from, args.against, args.rival, args.exploiter
        run = Run.resume(args.folder) or Run.begin(args.game, args.seed, *weights, args.skip)
        if run.game != args.game:
            sys.exit(f"{args.folder} holds a run of {run.game}. Give another folder.")
        run.train(args.folder, args.minutes)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from the last checkpoint.")


if __name__ == "__main__":
    main()
