"""The `vabanque` command parses its flags, and wires a shell to a front end."""

import argparse
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import trio

from vabanque_protocol import cli_args
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games.record import Record
from vabanque_protocol.text import listing, printable
from vabanque_protocol.wire.endpoint import Endpoint
from vabanque_system import streams

from ..data_folder import home
from ..files import write_atomically
from ..parallel import MOST_JOBS
from ..review.api import review_with_progress
from .arguments import check_name, link_code
from .boards import BOARDS
from .errors import UserError
from .frontends.plain import PlainOutput, PlainReader
from .navigation.connection import Connector
from .navigation.hints import require_expert
from .navigation.recorded import RecordNavigator
from .navigation.start import StartNavigator
from .records import open_record
from .settings import Profile
from .shell import Shell
from .state.recorded import RecordedGame

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GAMES, _MOST_GAMES = 24, 1000  # for a review of many
# Any other host needs its port, so that a mistyped file's name is never dialled.
_SERVER = re.compile(r"(?is).*:.*|localhost|[\d.]{7,}|.+\.local")


def parser() -> argparse.ArgumentParser:
    games = listing((board.title for board in BOARDS.values()), "and")
    parser = cli_args.new_parser(
        "vabanque", f"Play {games} in the terminal, against bots or people on the LAN."
    )
    add = parser.add_argument
    add(
        "address",
        metavar="HOST[:PORT]",
        nargs="?",
        type=cli_args.endpoint,
        help="go straight to this server's lobby, or to the room of an invitation or URL",
    )
    add("--web", action="store_true", help="play in the browser; without a HOST, start a server")
    add("--name", type=_name, help="your name at the table (it is remembered)")
    add("--link", metavar="CODE", type=_link, help="come in as the member who got this link code")
    cli_args.add_password_flag(add, os.environ, "the password of the server that you join or host")
    cli_args.add_unencrypted_flag(add)
    add("--replay", metavar="FILE", type=Path, help="step through a saved game")
    add(
        "--review",
        metavar="GAMES",
        help="tell luck from mistakes in a saved game; or find a player's weaknesses in many: "
        "a folder of saved games, a league, or a server's address",
    )
    add(
        "--seat",
        metavar="NAME",
        help="with --review: whose play, by name or, in one game, by number (0 is the first seat)",
    )
    add(
        "--games",
        metavar="N",
        type=cli_args.whole(1, _MOST_GAMES),
        help=f"with --review of many: how many of the newest (default: {_GAMES})",
    )
    add(
        "--jobs",
        metavar="N",
        type=cli_args.whole(1, MOST_JOBS),
        help="with --review of many: how many processes (default: one for each core)",
    )
    add(
        "--html",
        metavar="OUT",
        type=Path,
        help="with --replay or --review: write it as one HTML file, which needs no server",
    )
    add("--plain", action="store_true", help="line by line, for screen readers and pipes")
    add("--ascii", action="store_true", help="draw without Unicode")
    add("--fast", action="store_true", help="show other players' moves at once")
    return parser


def main() -> None:
    streams.prepare()
    command = parser()
    args = command.parse_args()
    saved = args.replay or (args.review and Path(args.review))
    many = _many_games(args.review) if args.review else None
    if args.review == "":  # as from an unset variable
        command.error("--review needs a saved game, a folder or a server's address.")
    if args.replay and args.review:
        command.error("Give --replay or --review. Each leads to the other.")
    if args.replay and args.address:
        command.error("--replay goes without an address.")
    if args.review and args.address:
        command.error("--review goes without an address, or takes one: --review HOST --seat NAME")
    if (args.games or args.jobs) and not many:
        command.error("--games and --jobs go with many games: vabanque --review FOLDER --seat NAME")
    if args.seat is not None and not args.review:
        command.error("--seat goes with a saved game: vabanque --review FILE --seat NAME")
    if args.html and not saved:
        command.error("--html goes with a saved game: vabanque --replay FILE --html OUT")
    if args.link and not args.address:
        command.error("--link goes with the server's address: vabanque HOST --link CODE")
    if args.web and (saved or args.link):
        command.error("--web goes without --replay, --review and --link.")
    args.plain |= not (many or _can_read_keys())  # a report keeps its boards in a file too
    args.unicode = streams.has_unicode() and not args.ascii
    try:
        if args.web:
            _play_in_browser(args)
            return
        if many:
            from .many_games.command import review_many  # the terminal should not wait for it

            review_many(args, many, args.games or _GAMES)
            return
        if args.review and not os.path.lexists(args.review):
            raise UserError(
                f"Cannot read {args.review}: No such file or directory. "
                "For a server, give HOST:PORT."
            )
        record = open_record(saved) if saved else None
        if record and args.seat is not None:
            args.seat = _seat(RecordedGame(record, args.name or ""), args.seat)
        if record and args.review:
            require_expert(record.game)
        if record and args.html:
            _write_html(args, record)
        elif _can_read_keys():
            from .frontends.guest import run_as_guest

            run_as_guest(partial(_run, args, record))
        else:
            trio.run(_run, args, record)
    except UserError as refusal:
        sys.exit(printable(str(refusal)))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, BrokenPipeError):
            os._exit(1)  # whoever read our output has gone; a last flush would fail again
        place = traceback.extract_tb(error.__traceback__)[-1]
        sys.exit(
            f"Vabanque met an internal error ({type(error).__name__} at "
            f"{Path(place.filename).name}:{place.lineno}). Your seat is kept: start it again."
        )
    except BaseExceptionGroup:  # Ctrl-C in a task, before its handler was set up
        sys.exit(130)


def _many_games(typed: str) -> Path | Endpoint | None:
    """Return the folder or the server that `--review` names, or None for one saved game."""
    with suppress(OSError, ValueError):
        if (path := Path(typed)).exists():
            return path if path.is_dir() else None
        if _SERVER.fullmatch(typed):
            return Endpoint.parse(typed)
    return None


def _play_in_browser(args: argparse.Namespace) -> None:
    from . import web  # the terminal should not wait for its imports

    if args.address:
        web.visit(args.address, args.unicode)
    else:
        web.host(args.password, args.unicode)


def _write_html(args: argparse.Namespace, record: Record) -> None:
    from ..review.replay_page import ShownGame, replay_page  # the terminal should not wait for it

    saved, game = args.replay or Path(args.review), RecordedGame(record)
    seats = range(record.players) if args.seat is None else [args.seat]
    try:
        if args.html.is_dir():
            raise UserError(f"{args.html} is a folder. Give --html a file's name.")
        if args.html.exists() and args.html.samefile(saved):
            raise UserError(f"{args.html} is the record itself. Give --html another name.")
        reviews = [
            review_with_progress(game.positions, seat, names=game.names)
            for seat in (seats if args.review else [])
        ]
        title = f"{game.board.title}: {listing(game.names, 'and')}"
        write_atomically(args.html, replay_page([ShownGame(record, reviews, args.seat)], title))
    except OSError as error:
        raise UserError(f"Cannot write {args.html}: {error.strerror}.") from None
    print(printable(f"Wrote {args.html}. Open it in a browser."))


def _seat(game: RecordedGame, typed: str) -> int:
    """Find the seat that `--seat` means. A number counts from 0, even if it is also a name."""
    with suppress(argparse.ArgumentTypeError):
        return cli_args.whole(0, game.record.players - 1)(typed)
    return game.seat_named(typed, first=0)


def _can_read_keys() -> bool:
    is_dumb = os.environ.get("TERM") == "dumb"
    return streams.is_terminal(sys.stdin) and streams.is_terminal(sys.stdout) and not is_dumb


async def _run(args: argparse.Namespace, record: Record | None) -> None:
    unicode = args.unicode
    if reads_keys := _can_read_keys():  # importing prompt_toolkit is slow
        from .frontends.full_screen import FullScreen, FullScreenOutput
        from .frontends.plain_editor import PlainEditor
    output = PlainOutput(unicode) if args.plain else FullScreenOutput()
    connector: Connector | None = None  # a saved game has none

    def busy() -> bool:
        return connector.busy if connector else shell.jobs > 0

    def interrupt(key: str) -> None:
        shell.interrupt(connector.quit_warning() if connector else "", key)

    try:
        async with trio.open_nursery() as nursery:
            shell = Shell(nursery, output, not (args.plain or args.fast), trio.current_time)
            shell.unicode = unicode
            shell.piped = not streams.is_terminal(sys.stdin)
            frontend: PlainReader | PlainEditor | FullScreen
            if not isinstance(output, PlainOutput):
                frontend = FullScreen(shell, unicode, interrupt)
            elif reads_keys:
                frontend = PlainEditor(shell, output, busy, interrupt)
            else:
                frontend = PlainReader(shell, output, busy, interrupt)
                if sys.platform != "win32" and not shell.piped:
                    nursery.start_soon(_handle_signal, [signal.SIGQUIT], lambda: None)  # Ctrl-\
            if record:
                _open_saved(shell, args, record)
            else:
                connector = _begin(shell, args)
                shell.guard_quit = partial(connector.guard_stop, shell.quit)
            nursery.start_soon(_handle_signal, [signal.SIGINT], partial(interrupt, "Ctrl-C"))
            nursery.start_soon(_handle_signal, _STOP_SIGNALS, shell.quit)
            nursery.start_soon(shell.run_ticks)
            await frontend.run()
    finally:
        if connector:
            connector.close()
    if shell.failure:
        raise UserError(shell.failure)


def _open_saved(shell: Shell, args: argparse.Namespace, record: Record) -> None:
    profile = Profile(home(), partial(shell.say, problem=True))
    game = RecordedGame(record, args.name or profile.settings.name)
    navigator = RecordNavigator(game, shell, profile.choose_level, shell.quit)
    if args.replay:
        navigator.replay()
    elif args.seat is None:
        navigator.review("")
    else:
        navigator.review_seat(args.seat)


def _begin(shell: Shell, args: argparse.Namespace) -> Connector:
    profile = Profile(home(), partial(shell.say, problem=True))
    if args.name:
        profile.settings.name = args.name
        profile.save()
    navigator = StartNavigator(
        shell, profile, args.password, args.allow_unencrypted, args.link or ""
    )
    if args.address:
        navigator.connector.go_to(args.address, or_quit=True)
    else:
        navigator.start_screen()
    return navigator.connector


async def _handle_signal(numbers: list[signal.Signals], action: Callable[[], None]) -> None:
    with trio.open_signal_receiver(*numbers) as signals:
        async for _ in signals:
            action()


def _link(typed: str) -> str:
    try:
        return link_code(typed)
    except UserError as refusal:
        raise argparse.ArgumentTypeError(str(refusal)) from None


def _name(typed: str) -> str:
    try:
        return str(check_name("name", typed))
    except Refusal as refusal:
        raise argparse.ArgumentTypeError(refusal.message.replace("`name`", "it")) from None
