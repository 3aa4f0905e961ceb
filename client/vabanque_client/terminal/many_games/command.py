"""This module runs `vabanque --review` for many games: it finds, reviews and reports them."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import trio

from vabanque_protocol.text import counted, printable, quote
from vabanque_protocol.wire.endpoint import Endpoint
from vabanque_system import streams

from ...bots.records import from_stored
from ...data_folder import home
from ...files import write_atomically
from ...net.errors import SessionError
from ...net.known_servers import KnownServers
from ...net.session import Session
from ...net.trust import Trust
from ...parallel import WorkerDied, map_in_processes, usable_cores, with_progress
from ...review.api import Review, review_with_progress
from ...review.replay_page import ShownGame, replay_page
from ...review.weaknesses import ReviewedGame
from .. import theme
from ..arguments import typed_name
from ..errors import UserError
from ..navigation.hints import require_expert
from ..screens.review.words import names_in_reasons
from ..state.recorded import RecordedGame
from ..styled_text import Line, line, paragraphs, text_of
from .report import Report
from .sources import Found, Seat, in_folder, on_server

_POSITIONS = 3
_NARROWEST, _WIDEST = 60, 100


def review_many(args: argparse.Namespace, source: Path | Endpoint, games: int) -> None:
    """Print the report on the player that `--seat` names. Raises `UserError`."""
    found = _find(args, source, games)
    if not found.seats:
        cause = f"{source} has no ended game of {quote(found.name)} to review."
        raise UserError(" ".join([cause, *found.notes]))
    kinds = list(dict.fromkeys(seat.record.game for seat in found.seats))
    for kind in kinds:
        require_expert(kind)
    reviews = _review_all(found.seats, args.jobs or usable_cores())
    width = min(max(shutil.get_terminal_size().columns - 1, _NARROWEST), _WIDEST)
    rows: list[Line] = []
    for kind in kinds:
        own = [index for index, seat in enumerate(found.seats) if seat.record.game == kind]
        seats = [found.seats[index] for index in own]
        reviewed = [ReviewedGame(from_stored(found.seats[i].record), reviews[i]) for i in own]
        report = Report(found.name, seats, reviewed, width, args.plain)
        rows += [*report.lines(_POSITIONS, partial(_how_to_open, source)), []]
    more = [f"These are the newest {games:,}. For more, give --games."] if found.has_more else []
    notes = [*more, *found.notes]
    _show(rows + (list(map(line, notes)) if args.plain else paragraphs(notes, width)), args)
    if args.html:
        _write_html(args.html, found, reviews)


def _find(args: argparse.Namespace, source: Path | Endpoint, games: int) -> Found:
    if args.html and (args.html.is_dir() or not args.html.parent.is_dir()):
        raise UserError(f"Cannot write {args.html}. Give --html a file's name, in a folder.")
    if args.html and args.html.suffix.lower() == ".json":
        raise UserError(f"{args.html} may be a record. Give --html another name.")
    if isinstance(source, Path):
        return in_folder(source, args.seat, games)
    if args.seat is None:
        raise UserError(f"Whose games? Give a name: vabanque --review {source} --seat NAME")
    known = KnownServers(home(), lambda text: print(printable(text), file=sys.stderr))
    trust = Trust(source, known, allow_unencrypted=args.allow_unencrypted)
    session = Session(
        source.address, "review", trust=trust, password=args.password, updates=False, program=True
    )
    try:
        return trio.run(on_server, session, typed_name(args.seat, "--seat"), games)
    except SessionError as error:
        raise UserError(str(error)) from None


def _review_all(seats: list[Seat], jobs: int) -> list[Review]:
    print(f"Reviewing {counted(len(seats), 'game')}...", file=sys.stderr)
    try:
        reviews = map_in_processes(_review, seats, min(jobs, len(seats)))
        return list(with_progress(reviews, len(seats)))
    except WorkerDied as error:
        raise UserError(f"{error} Try fewer --jobs.") from None


def _review(seat: Seat) -> Review:
    game = RecordedGame(seat.record)
    return review_with_progress(game.positions, seat.number, names=names_in_reasons(game.board))


def _how_to_open(source: Path | Endpoint, seat: Seat) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    if isinstance(seat.place, Path):
        return join(["vabanque", "--review", str(seat.place), "--seat", str(seat.number)])
    return f"{join(['vabanque', str(source)])}, and there: review {seat.place}"


def _show(rows: list[Line], args: argparse.Namespace) -> None:
    if not args.unicode:
        rows = [[(style, theme.to_ascii(text)) for style, text in row] for row in rows]
    if args.plain or not streams.is_terminal(sys.stdout):
        print("\n".join(text_of(row).rstrip() for row in rows).rstrip())
        return
    from prompt_toolkit import print_formatted_text  # slow to import
    from prompt_toolkit.formatted_text import FormattedText
    from prompt_toolkit.styles import Style

    text = FormattedText(part for row in rows for part in (*row, ("", "\n")))
    print_formatted_text(text, style=Style.from_dict(theme.STYLES), end="")


def _write_html(path: Path, found: Found, reviews: list[Review]) -> None:
    """Write every reviewed game into one page, the one with the costliest mistakes first."""
    games = []
    for seat, review in sorted(zip(found.seats, reviews, strict=True), key=lambda p: -p[1].cost):
        place = seat.place.name if isinstance(seat.place, Path) else seat.place
        label = f"{place}: {counted(len(review.worst(len(review.moves))), 'mistake')}"
        games.append(ShownGame(seat.record, [review], seat.number, label))
    try:
        write_atomically(path, replay_page(games, f"The games of {found.name}"))
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
    print(printable(f"Wrote {path}. Open it in a browser."))
