"""`vabanque-arena`."""

import argparse
import io
import itertools
import sys
from pathlib import Path
from random import Random

from attrs import frozen
from tqdm import tqdm

from vabanque_protocol import STRATEGIES, cli_args
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, printable

from . import output
from .entrants import BadEntrant, read_entrants
from .play.job import ArenaError, Entrant, Job, ProblemKind
from .play.runner import Runner, add_flags, open_runner, stop_on_signals
from .schedule import lineups
from .standings import Standings

_PLAYERS = 4

_EPILOG = f"""\
An ENTRANT is one of:
  {", ".join(STRATEGIES):40} a built-in strategy
  FILE.py:CLASS                            a class with move(self, turn)
  "LABEL=COMMAND {{address}} {{room}} {{seat}}"  a program, started for each game
  @FILE                                    entrants, one a line; # lines are skipped

This is no sandbox: entrants run as you, with your files and your network.
"""


def parser() -> argparse.ArgumentParser:
    parser = cli_args.new_parser(
        "vabanque-arena",
        "Ranks bots in a tournament, or checks one against the protocol.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("entrants", metavar="ENTRANT", nargs="*", help="with too few, the last fills the seats")
    add("--check", action="store_true", help="try entrants on both games and odd frames")
    add("--game", metavar="G", type=fold, choices=GAMES, help=listing(GAMES))
    add("--players", metavar="N", type=whole(1), help=f"seats (default: {_PLAYERS})")
    add("--games", metavar="K", type=whole(1), default=100, help="in all (default: %(default)s)")
    cli_args.add_option_flag(add)
    add_flags(add)
    add("--csv", metavar="FILE", type=Path, help="write the table here, after every game")
    add("--records", metavar="DIR", type=Path, help="keep each game's record and fault logs here")
    return parser


def main() -> None:
    command = parser()
    args = command.parse_intermixed_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    if not args.check and not args.game:
        command.error(f"give --game ({listing(GAMES)}), or --check.")
    if args.check and (args.option or args.csv or args.records):
        command.error("--check goes without --option, --csv and --records.")
    stop = stop_on_signals()
    try:
        setup = (
            None
            if args.check
            else Setup.of(args.game, args.players or _PLAYERS, dict(args.option or []))
        )
        entrants = read_entrants(args.entrants)
        if not entrants:
            command.error("give at least one entrant.")
        output.check_writable(args.csv, args.records)
    except (Refusal, BadEntrant) as error:
        command.exit(2, "".join(f"{printable(line)}\n" for line in str(error).split("\n")))
    except OSError as error:
        command.exit(2, f"Cannot write {error.filename}: {error.strerror}.\n")
    try:
        with open_runner(args, stop) as runner:
            for entrant, problem in zip(entrants, runner.load_errors(entrants), strict=True):
                if problem and problem.kind is ProblemKind.MISTYPED:
                    command.exit(2, f"{entrant.label} cannot play. {problem.text}\n")
            run = _Run(args, runner)
            passed = run.tournament(setup, entrants) if setup else runner.check(entrants)
    except (ArenaError, OSError) as error:
        sys.exit(130 if stop.is_set() else f"The arena could not go on: {error}")
    sys.exit(130 if stop.is_set() else int(not passed))


@frozen
class _Run:
    """One run of the command: its flags, and what plays its games."""

    args: argparse.Namespace
    runner: Runner

    def tournament(self, setup: Setup, entrants: list[Entrant]) -> bool:
        args, standings = self.args, Standings([entrant.label for entrant in entrants])
        seatings = itertools.islice(lineups(len(entrants), setup.players, Random(0)), args.games)
        jobs = (
            (
                seats,
                Job(args.game, setup.options, [entrants[i] for i in seats], self.runner.settings),
            )
            for seats in seatings
        )
        write_error = ""
        try:
            # With `disable` None, the bar shows on a terminal alone.
            with tqdm(
                total=args.games, unit="game", leave=False, disable=args.trace or None
            ) as bar:
                for seats, outcome in self.runner.play_all(jobs):
                    standings.add(seats, outcome)
                    bar.update()
                    try:
                        if args.records:
                            output.keep_record(args.records, standings.games, outcome)
                        if args.csv:
                            output.write_csv(args.csv, standings.csv())
                        write_error = ""
                    except OSError as error:  # a spreadsheet may hold the file: play on
                        write_error = (
                            f"Cannot write {error.filename or 'results'}: {error.strerror}."
                        )
        finally:
            cut = "" if standings.games == args.games else " (stopped early)"
            print(f"{args.game} for {setup.players}: {standings.games} of {args.games} games{cut}")
            print(*standings.table(), *standings.faults(), sep="\n")
        if write_error:
            print(write_error, file=sys.stderr)
        return not write_error
