"""The `vabanque-arena` command parses its flags, and starts a check, tournament or league."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from attrs import evolve

from vabanque_protocol import STRATEGIES, cli_args
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, printable
from vabanque_system import streams
from vabanque_system.open_files import why_unwritable

from . import commands, comparison, conformance, output
from .commands import BadEntrant
from .entrants import check_strategies, read_entrants
from .league import rules
from .league.folder import REPORT, check_apart, open_store
from .league.store import LeagueError
from .league.versions import VersionTracker
from .play.job import ArenaError, Entrant, ProblemKind
from .play.runner import GameRunner, add_flags, open_runner
from .run import ResultSink, Run, Tournament
from .standings import cannot_load

_PLAYERS, _GAMES = 4, 100
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")

_EPILOG = f"""\
An ENTRANT is one of:
  {", ".join(STRATEGIES):40} a built-in strategy
  FOLDER                                   with bot.py or command.txt; submissions/* is a class
  FILE.py:CLASS                            a class with move(self, turn)
  "LABEL=COMMAND {{address}} {{room}} {{seat}}"  a program, started for each game
  @FILE                                    entrants, one a line, or a table of Name and Bot

Without --sandbox, entrants run as you, with your files and your network.
"""


def parser() -> argparse.ArgumentParser:
    parser = cli_args.new_parser(
        "vabanque-arena",
        "Ranks bots in a tournament or a league, or checks them against the protocol.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("entrants", metavar="ENTRANT", nargs="*", help="with too few, the last fills the seats")
    add("--check", action="store_true", help="try entrants on every game and on odd frames")
    add(
        "--league", metavar="DIR", type=_path, help="keep results here, go on from them, and report"
    )
    add("--compare", action="store_true", help="play until the first two entrants are told apart")
    add("--game", metavar="G", type=fold, choices=GAMES, help=listing(GAMES))
    add("--players", metavar="N", type=whole(1), help=f"seats (default: {_PLAYERS})")
    add("--games", metavar="K", type=whole(1), help=f"in all (default: {_GAMES})")
    cli_args.add_option_flag(add)
    add_flags(add)
    add("--csv", metavar="FILE", type=_path, help="write the table here, after every game")
    add("--records", metavar="DIR", type=_path, help="keep each game's record and fault logs here")
    return parser


def main() -> None:
    streams.prepare()
    command = parser()
    args = command.parse_intermixed_args()
    if not (args.check or args.game or args.league):
        command.error(f"give --game ({listing(GAMES)}), or --check.")
    if args.check and (args.option or args.csv or args.records or args.league or args.compare):
        command.error("--check goes without --option, --csv, --records, --league and --compare.")
    stop = _stop_on_signals()
    try:
        entrants = read_entrants(args.entrants, output.warn, _outputs(args))
        if not entrants and (args.entrants or not args.league):
            command.error("give at least one entrant.")
        if args.compare and len(entrants) < 2:
            command.error("--compare needs two entrants.")
        passed = (_check if args.check else _play)(command, args, entrants, stop)
    except (Refusal, BadEntrant, LeagueError) as error:
        command.exit(2, "".join(f"{printable(line)}\n" for line in str(error).split("\n")))
    except BrokenPipeError:  # as after `| head`; discard what Python flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        passed = False
    except (ArenaError, OSError) as error:
        sys.exit(130 if stop.is_set() else f"The arena could not go on: {error}")
    sys.exit(130 if stop.is_set() else int(not passed))


def _stop_on_signals() -> threading.Event:
    """Install handlers for Ctrl-C and other stop signals, and return the event that they set."""
    stop = threading.Event()
    for name in _STOP_SIGNALS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: stop.set())
    return stop


def _check(
    command: argparse.ArgumentParser,
    args: argparse.Namespace,
    entrants: list[Entrant],
    stop: threading.Event,
) -> bool:
    try:
        sizes = conformance.sizes(args.game, args.players)
    except ValueError as error:
        command.error(str(error))
    with open_runner(args, stop) as runner:
        checks = conformance.check_all(runner, _loaded(runner, entrants), sizes, {})
    if len(checks) == len(entrants) > 1:
        print(*conformance.summary(checks), sep="\n")
    return all(check.passed for check in checks)


def _play(
    command: argparse.ArgumentParser,
    args: argparse.Namespace,
    entrants: list[Entrant],
    stop: threading.Event,
) -> bool:
    """Play a tournament or one run of a league. Return whether all that was asked was done."""
    errors, has_limit = output.WriteErrors(), bool(args.games)
    with ExitStack() as stack, ExitStack() as playing:
        tracker = None
        try:
            if args.league:
                check_apart(args.league, args.csv)
                check_apart(args.league, args.records)
                store = open_store(args.league, create=bool(entrants and args.game))
                stack.enter_context(closing(store))
                args = rules.with_remembered_flags(command, args, store)
                on_copies = args.sandbox or args.cluster is not None
                tracker = VersionTracker(store, args.league, entrants, on_copies)
            setup = Setup.of(args.game, args.players or _PLAYERS, dict(args.option or []))
            check_strategies(entrants, args.game)
            output.check_writable(args.csv, args.records)
        except OSError as error:
            cause = why_unwritable(error)
            command.exit(2, printable(f"Cannot write {error.filename}: {cause}.") + "\n")
        args.games = args.games or _GAMES

        runner = None
        if entrants:
            runner = playing.enter_context(open_runner(args, stop, _outputs(args)))
            entrants = _loaded(runner, entrants)
        if stop.is_set():
            return False
        if args.compare:
            _check_pair(entrants)
        sink: ResultSink
        if tracker:
            from .league.league import League  # loads numpy

            if entrants:
                store.save_settings(rules.settings_of(args, setup))
            sink = League(args.league, store, tracker, entrants, errors)
        else:
            output.warn_of_replacing(args.csv)
            sink = Tournament(entrants)
        if args.compare and not has_limit:
            args.games = sink.standings.games + comparison.MOST_GAMES

        run = Run(args, setup, sink, errors)
        try:
            with playing:  # leaving it ends the games under way
                if runner:
                    run.play(runner)
        finally:
            print(*run.finish(), sep="\n")
    _report_files(args.league, errors)
    nobody_could_play = entrants and not sink.playing
    return not (errors.unresolved or nobody_could_play)


def _loaded(runner: GameRunner, entrants: Sequence[Entrant]) -> list[Entrant]:
    """Load the entrants, and set `problem` on those that fail. A typo raises `BadEntrant`."""
    problems = {e: p for e, p in zip(entrants, runner.load_errors(entrants), strict=True) if p}
    if mistyped := [e for e, problem in problems.items() if problem.kind is ProblemKind.MISTYPED]:
        raise BadEntrant("\n".join(f"{e.label} cannot play. {problems[e].text}" for e in mistyped))
    return [evolve(e, problem=problems[e].text) if e in problems else e for e in entrants]


def _check_pair(entrants: Sequence[Entrant]) -> None:
    for entrant in entrants[:2]:
        if entrant.problem:
            raise BadEntrant("\n".join(cannot_load(entrant.label, entrant.problem)))


def _report_files(league: Path | None, errors: output.WriteErrors) -> None:
    if league and league / REPORT not in errors.unresolved:
        print(printable(f"The report is {league / REPORT}"))
    for message in errors.unresolved.values():
        output.warn(message)
    if league and errors.unresolved:
        again = commands.join(["vabanque-arena", "--league", str(league)])
        output.warn(f"The league has every result. Once that is put right, run: {again}")


def _outputs(args: argparse.Namespace) -> list[Path]:
    return [path for path in (args.league, args.csv, args.records) if path]


def _path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser can raise)
