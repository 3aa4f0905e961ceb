"""This module renders `report.html`, a single page that needs no other file and no network."""

import re
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2

from vabanque_protocol.text import counted, printable

from .. import commands
from ..results import pair_results, places
from . import rules
from .files import LeagueFiles
from .leaderboard import Leaderboard
from .plot import Plot
from .ratings import AVERAGE, FALSE_GAPS
from .store import LeagueStore, Version
from .totals import BadGame, Totals

_LOG_CHARACTERS = 3000  # of each log that is shown
_LINE_CHARACTERS = 240
_MATRIX_ROWS = 150
_SHADES = 5  # on each side of an even score
_REVIEW_CALL = """\
import pathlib, vabanque
record = vabanque.load_record(pathlib.Path({path!r}).read_bytes())
print(vabanque.review(record, {seat}).worst())"""


class _HeadToHead(NamedTuple):
    """This class holds one entrant's record against another, counted seat against seat."""

    share: float
    meetings: int

    @property
    def shade(self) -> str:
        # Drawn towards even, so that a few meetings do not look decisive.
        lead = (2 * self.share - 1) * self.meetings / (self.meetings + 2)
        return f"{'w' if lead > 0 else 'l'}{round(abs(lead) * _SHADES)}"


def report(
    leaderboard: Leaderboard,
    totals: Totals,
    versions: Sequence[Version],
    store: LeagueStore,
    files: LeagueFiles,
) -> str:
    rows, settings = totals.standings.rows, store.settings()
    earlier = {row.id for row in rows if row.label != versions[row.id].name}
    ended = store.last_ended()
    return _template().render(
        name=printable(files.folder.resolve().name),
        settings=settings,
        rules=rules.describe(settings),
        games=totals.standings.games,
        ended=time.strftime("%Y-%m-%d %H:%M", time.localtime(ended)) if ended else "",
        leaderboard=leaderboard,
        rows=rows,
        versions=versions,
        earlier=earlier,
        plot=Plot.of(leaderboard) if leaderboard.rated else None,
        matrix=leaderboard.rated[:_MATRIX_ROWS],
        head_to_head=_head_to_head(totals),
        worst={
            entrant: [_game(bad, store, files) for bad in reversed(games)]
            for entrant, games in totals.worst.items()
        },
        average=AVERAGE,
        false_gaps=FALSE_GAPS,
    )


@cache
def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["counted"] = counted
    return pages.get_template("report.html")


def _head_to_head(totals: Totals) -> dict[tuple[int, int], _HeadToHead]:
    results: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for ranking, count in totals.rankings.items():
        for entrant, rival, share in pair_results(ranking):
            results[entrant, rival] += [share] * count
    return {pair: _HeadToHead(sum(each) / len(each), len(each)) for pair, each in results.items()}


def _game(bad: BadGame, store: LeagueStore, files: LeagueFiles) -> dict[str, Any]:
    game = store.game(bad.number)
    log = store.details(bad.number).logs[bad.seat]
    log_file = files.log(bad.number, bad.seat, game[bad.seat].entrant).relative_to(files.folder)
    record = files.record(bad.number)
    whole = str(record.absolute())  # so that a command works in any folder
    return {
        "number": bad.number,
        "own": game[bad.seat],
        "place": bad.place,
        "seats": [game[seat] for seat in sorted(range(len(game)), key=places(game).__getitem__)],
        "record_link": quote(record.relative_to(files.folder).as_posix()),
        "replay": _command("--replay", whole),
        "review": _command("--review", whole, "--seat", str(bad.seat)),
        "review_call": _REVIEW_CALL.format(path=whole, seat=bad.seat),
        "log": _excerpt(log),
        "log_file": log_file.as_posix(),
        "log_link": quote(log_file.as_posix()),
    }


def _command(*flags: str) -> str:
    return printable(commands.join(["vabanque", *flags]))


def _excerpt(log: str) -> str:
    """Return a log's start and end. Long lines are cut first, so that a traceback still fits."""
    log = re.sub(rf"(?m)^(.{{{_LINE_CHARACTERS}}}).+", r"\1…", log)
    if len(log) <= _LOG_CHARACTERS:
        return log
    third = _LOG_CHARACTERS // 3
    return f"{log[:third]}\n[… the log file has the rest …]\n{log[-2 * third :]}"
