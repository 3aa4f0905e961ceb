"""`vabanque-arena`."""

import argparse
import io
import itertools
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, Executor
from pathlib import Path
from random import Random

from attrs import frozen
from tqdm import tqdm

from vabanque_protocol import STRATEGIES, cli_args, limits
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, printable
from vabanque_protocol.wire.address import Address

from ..bots.strategies.budget import THINK_MS
from ..net.errors import SessionError
from ..net.local_server import ServerFailed
from . import conformance, output
from .entrants import BadEntrant, Entrant, read_entrants
from .job import Job, private_server
from .schedule import lineups
from .seat import START_MS, TURN_MS, JobSettings
from .standings import Standings
from .tournament import STOP_SIGNALS, local_executor, play_all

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
    add("--check", action="store_true", help="try one entrant on both games and odd frames")
    add("--game", metavar="G", type=fold, choices=GAMES, help=listing(GAMES))
    add("--players", metavar="N", type=whole(1), default=4, help="seats (default: %(default)s)")
    add("--games", metavar="K", type=whole(1), default=100, help="in all (default: %(default)s)")
    cli_args.add_option_flag(add)
    add(
        "--turn-ms",
        metavar="MS",
        type=whole(limits.SHORTEST_TURN_MS),
        default=TURN_MS,
        help="the clock for each move (default: %(default)s)",
    )
    add(
        "--start-ms",
        metavar="MS",
        type=whole(1),
        default=START_MS,
        help="the time for a program to take its seat (default: %(default)s)",
    )
    cli_args.add_think_flag(add, THINK_MS)
    add("--jobs", metavar="N", type=whole(1, 61), default=1, help="games at once (default: 1)")
    add("--csv", metavar="FILE", type=Path, help="write the table here, after every game")
    add("--records", metavar="DIR", type=Path, help="keep each game's record and fault logs here")
    cli_args.add_trace_flag(add)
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
    for number in STOP_SIGNALS:  # so that the processes that look for classes are ended
        signal.signal(number, signal.default_int_handler)
    try:
        setup = None if args.check else Setup.of(args.game, args.players, dict(args.option or []))
        entrants = read_entrants(args.entrants)
        if not entrants or (args.check and len(entrants) > 1):
            command.error("give one entrant." if args.check else "give at least one entrant.")
        output.check_writable(args.csv, args.records)
    except (Refusal, BadEntrant) as error:
        command.exit(2, "".join(f"{printable(line)}\n" for line in str(error).split("\n")))
    except OSError as error:
        command.exit(2, f"Cannot write {error.filename}: {error.strerror}.\n")
    except KeyboardInterrupt:
        sys.exit(130)
    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    settings = JobSettings(args.turn_ms, args.start_ms, args.think_ms, trace=args.trace)
    try:
        # The server stops first, which ends the games under way and so their entrants.
        with local_executor(1 if args.check else args.jobs) as executor, private_server() as server:
            run = _Run(args, settings, executor, server.address, stop)
            passed = run.tournament(setup, entrants) if setup else run.check(entrants[0])
    except (ServerFailed, SessionError, BrokenExecutor, OSError) as error:
        sys.exit(130 if stop.is_set() else f"The arena could not go on: {error}")
    sys.exit(130 if stop.is_set() else int(not passed))


@frozen
class _Run:
    """One run of the command: its flags, and the executor and server that its games share."""

    args: argparse.Namespace
    settings: JobSettings
    executor: Executor
    server: Address
    stop: threading.Event

    def tournament(self, setup: Setup, entrants: list[Entrant]) -> bool:
        args, standings = self.args, Standings([entrant.label for entrant in entrants])
        seatings = itertools.islice(lineups(len(entrants), setup.players, Random(0)), args.games)
        jobs = (
            (
                seats,
                Job(
                    args.game,
                    setup.options,
                    [entrants[i] for i in seats],
                    self.settings,
                    self.server,
                ),
            )
            for seats in seatings
        )
        write_error = ""
        try:
            # With `disable` None, the bar shows on a terminal alone.
            with tqdm(
                total=args.games, unit="game", leave=False, disable=args.trace or None
            ) as bar:
                for seats, outcome in play_all(self.executor, jobs, args.jobs, self.stop):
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

    def check(self, entrant: Entrant) -> bool:
        failed: set[str] = set()
        remarks: dict[str, None] = {}
        games = [self.args.game] if self.args.game else list(GAMES)
        trials = conformance.trials(entrant, games, self.settings, self.server, failed)
        for number, (trial, outcome) in enumerate(play_all(self.executor, trials, 1, self.stop)):
            conduct = outcome.conduct[trial.seat]
            print(*conformance.verdict(trial, conduct), sep="\n")
            remarks |= dict.fromkeys(conformance.remarks(trial, conduct))
            if conduct.fault:
                failed.add(trial.name)
            if not number and not conduct.took_seat:
                break  # nothing else could be told
        if failed:
            print(*remarks, f"{len(failed)} failed. --trace shows every frame.", sep="\n")
        elif not self.stop.is_set():
            print(*remarks, f"{entrant.label} passes every check.", sep="\n")
        return not failed
