"""The `vabanque-arena` command parses its flags, and starts a check, tournament or league."""

import argparse
import os
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from vabanque_protocol import STRATEGIES, cli_args
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, printable
from vabanque_system import streams
from vabanque_system.open_files import why_unwritable

from . import commands, comparison, conformance, output
from .admission import check_pair, loaded, why_no_contest
from .check_report import CheckReport
from .commands import BadEntrant
from .course.labels import with_league_labels
from .course.roster import RosterRow, read_roster
from .entrants import check_strategies, read_entrants
from .league import rules
from .league.folder import REPORT, check_apart, open_store
from .league.grading import save_grading
from .league.store import LeagueError
from .league.versions import VersionTracker
from .play.job import ArenaError, Entrant
from .play.runner import add_flags, open_runner
from .run import ResultSink, Run, Tournament

_PLAYERS, _GAMES = 4, 100
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")

_EPILOG = f"""\
An ENTRANT is one of:
  {", ".join(STRATEGIES):40} a built-in strategy
  FILE.zip                                 Moodle's or Canvas's download, or one student's work
  FOLDER                                   such a download unpacked, GitHub Classroom's clones,
                                           or one student's work; submissions/* is a class
  FILE.py, FILE.py:CLASS                   a class with move(self, turn)
  FILE.js, FILE.java, FILE.jar             a program that takes ADDRESS ROOM SEAT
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
    add("--roster", metavar="FILE", type=_path, help="the course's list of students, as CSV")
    add("--anchor", metavar="LABEL", help="hold this entrant's rating at 1500")
    add("--forbid-house-bots", action="store_true", help="refuse work that uses a built-in bot")
    add("--review", metavar="N", type=whole(1), help="review N games of each student, for its page")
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
    if args.check and (args.records or args.league or args.compare):
        command.error("--check goes without --records, --league and --compare.")
    if not (args.check or args.league) and (args.roster or args.anchor):
        command.error("--roster and --anchor need --league DIR, which keeps the grades.")
    if args.review and not args.league:
        command.error("--review goes with --league. For one game, use vabanque --review FILE.")
    if args.roster and args.csv and args.roster.resolve() == args.csv.resolve():
        command.error("--csv would write over the roster. Give it another name.")
    stop = _stop_on_signals()
    # It is made only if something is unpacked, so that most runs leave nothing after a kill.
    scratch = Path(tempfile.gettempdir(), f"vabanque-work-{secrets.token_hex(8)}")
    try:
        roster = read_roster(args.roster) if args.roster else []
        entrants = read_entrants(args.entrants, output.warn, _outputs(args), scratch)
        if not entrants and (args.entrants or not args.league):
            command.error("give at least one entrant.")
        if args.compare and len(entrants) < 2:
            command.error("--compare needs two entrants.")
        passed = (_check if args.check else _play)(command, args, entrants, roster, stop)
    except (Refusal, BadEntrant, LeagueError) as error:
        command.exit(2, "".join(f"{printable(line)}\n" for line in str(error).split("\n")))
    except BrokenPipeError:  # as after `| head`; discard what Python flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        passed = False
    except (ArenaError, OSError) as error:
        sys.exit(130 if stop.is_set() else f"The arena could not go on: {error}")
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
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
    roster: list[RosterRow],
    stop: threading.Event,
) -> bool:
    try:
        sizes = conformance.sizes(args.game, args.players)
    except ValueError as error:
        command.error(str(error))
    options = dict(args.option or [])
    conformance.check_options(sizes, options)
    with _refusing_unwritable(command):
        output.check_writable(args.csv, None)
    with open_runner(args, stop, _outputs(args)) as runner:
        entrants = loaded(runner, with_league_labels(entrants, {}, roster), args)
        checks = conformance.check_all(runner, entrants, sizes, options)
    if len(checks) < len(entrants):
        return False
    report = CheckReport(entrants, checks, roster)
    if args.csv:
        output.write_csv(args.csv, f"\ufeff{report.csv()}")
    for line in report.lines():
        print(line)
    return report.passed


def _play(
    command: argparse.ArgumentParser,
    args: argparse.Namespace,
    entrants: list[Entrant],
    roster: list[RosterRow],
    stop: threading.Event,
) -> bool:
    """Play a tournament or one run of a league. Return whether all that was asked was done."""
    errors, has_limit = output.WriteErrors(), bool(args.games)
    with ExitStack() as stack, ExitStack() as playing:
        tracker = None
        with _refusing_unwritable(command):
            if args.league:
                check_apart(args.league, args.csv)
                check_apart(args.league, args.records)
                store = open_store(args.league, create=bool(entrants and args.game))
                stack.enter_context(closing(store))
                args = rules.with_remembered_flags(command, args, store)
                works = store.works()
                known = {version.name: works.get(version.name) for version in store.versions()}
                entrants = with_league_labels(entrants, known, roster or store.roster())
                on_copies = args.sandbox or args.cluster is not None
                tracker = VersionTracker(store, args.league, entrants, on_copies)
            setup = Setup.of(args.game, args.players or _PLAYERS, dict(args.option or []))
            check_strategies(entrants, args.game)
            output.check_writable(args.csv, args.records)
        args.games = args.games or _GAMES

        runner = None
        if entrants:
            runner = playing.enter_context(open_runner(args, stop, _outputs(args)))
            entrants = loaded(runner, entrants, args)
        if stop.is_set():
            return False
        if args.compare:
            check_pair(entrants)
        sink: ResultSink
        if tracker:
            from .league.league import League  # loads numpy
            from .league.pages.writer import ReviewOrder

            save_grading(args, store, tracker.labels(), entrants, roster)
            if entrants:
                store.save_settings(rules.settings_of(args, setup))
            sink = League(args.league, store, tracker, entrants, errors)
            sink.review_order = ReviewOrder(args.review, args.jobs or 1, stop)
        else:
            output.warn_of_replacing(args.csv)
            sink = Tournament(entrants)
        if args.compare and not has_limit:
            args.games = sink.standings.games + comparison.MOST_GAMES

        no_contest = why_no_contest(entrants, in_league=bool(tracker))
        run = Run(args, setup, sink, errors)
        try:
            with playing:  # leaving it ends the games under way
                if runner and not no_contest:
                    run.play(runner)
        finally:
            print(*run.finish(), sep="\n")
    _report_files(args.league, errors)
    if no_contest:
        output.warn(no_contest)
    return not (errors.unresolved or no_contest)


@contextmanager
def _refusing_unwritable(command: argparse.ArgumentParser) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = why_unwritable(error)
        command.exit(2, printable(f"Cannot write {error.filename}: {cause}.") + "\n")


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
