"""This module renders `report.html`, which needs no network and can move with its folder."""

import base64
import hashlib
import re
import unicodedata
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from attrs import define

from vabanque_protocol.text import fold, printable

from ...results import pair_results
from .. import rules
from ..ratings import AVERAGE, FALSE_GAPS
from .context import Results, templates
from .plot import Plot, shortened

_LOG_LINES, _LAST_LINES = 60, 16  # of each log: those that are shown, and those shown at first
_LINE_CHARACTERS = 300
_MATRIX_ROWS = 30  # more would not fit on a sheet of paper
_SHORT_LABEL = 26  # columns
_SHADES = 5  # on each side of an even score


@define
class _HeadToHead:
    """This class holds one entrant's record against another, counted seat against seat."""

    games: int = 0
    pairs: int = 0  # of seats. One that fills several seats has several in a game
    ahead: float = 0.0

    @property
    def share(self) -> float:
        return self.ahead / self.pairs

    @property
    def shade(self) -> str:
        # Drawn towards even, so that a few games do not look decisive.
        lead = (2 * self.share - 1) * self.games / (self.games + 2)
        return f"{'w' if lead > 0 else 'l'}{round(abs(lead) * _SHADES)}"


class _Name(NamedTuple):
    """This is a line of the report's index. A student who handed in nothing has no entrant."""

    text: str
    entrant: int | None


class _Log(NamedTuple):
    """This is an excerpt of a log. Its end comes apart, since that is where a bot fails."""

    before: str
    end: str


def report(results: Results) -> str:
    def within(path: Path) -> str:
        return path.relative_to(files.folder).as_posix()

    leaderboard, store, files = results.leaderboard, results.store, results.files
    settings = store.settings()
    authors = defaultdict(list)  # by entrant. A group has several, and None has the missing
    for grade in results.grades:
        authors[grade.entrant].append(grade)
    script = templates().get_template("report.js").render()
    page = templates().get_template("report.html")
    return page.render(
        name=printable(files.folder.resolve().name),
        settings=settings,
        rules=rules.describe(settings),
        results=results,
        leaderboard=leaderboard,
        index=_index(results),
        plot=Plot.of(leaderboard) if leaderboard.rated else None,
        matrix=leaderboard.rated[:_MATRIX_ROWS],
        head_to_head=_head_to_head(results),
        short_labels=[shortened(row.label, _SHORT_LABEL) for row in results.rows],
        authors=authors,
        cleaner=lambda entrant: partial(results.without_paths, entrant=entrant),
        record_file=lambda number: within(files.record(number)),
        log_file=lambda *seat: within(files.log(*seat)),
        log_of=lambda number, seat, entrant: _log(results, number, seat, entrant),
        link_to=lambda path: quote(path) if path and (files.folder / path).is_file() else "",
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        average=AVERAGE,
        false_gaps=FALSE_GAPS,
    )


def _index(results: Results) -> list[_Name]:
    """List the entrants by label, and the students whose own name is no label."""
    index = [_Name(row.label, row.id) for row in results.rows]
    for grade in results.grades:
        if grade.entrant is None or not results.rows[grade.entrant].label.startswith(grade.name):
            index.append(_Name(grade.name, grade.entrant))
    return sorted(index, key=lambda name: (_without_accents(name.text), name.entrant or 0))


def _without_accents(label: str) -> str:
    letters = unicodedata.normalize("NFD", fold(label))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _head_to_head(results: Results) -> dict[int, dict[int, _HeadToHead]]:
    """Return each entrant's records against the rivals that it has met, the best rival first."""
    records: dict[int, dict[int, _HeadToHead]] = defaultdict(lambda: defaultdict(_HeadToHead))
    for ranking, count in results.totals.rankings.items():
        met = set()
        for entrant, rival, share in pair_results(ranking):
            record = records[entrant][rival]
            record.games += count * ((entrant, rival) not in met)
            record.pairs += count
            record.ahead += count * share
            met.add((entrant, rival))
    return {
        entrant: {rival: own[rival] for rival in sorted(own, key=results.ranks.__getitem__)}
        for entrant, own in records.items()
    }


def _log(results: Results, number: int, seat: int, entrant: int) -> _Log:
    lines = results.store.details(number).logs[seat].splitlines()
    if len(lines) > _LOG_LINES:
        third = _LOG_LINES // 3
        lines[third : -2 * third] = ["[… the log file has the rest …]"]
    cut = (re.sub(rf"^(.{{{_LINE_CHARACTERS}}}).+", r"\1…", line) for line in lines)
    shown = [results.without_paths(line, entrant) for line in cut]
    return _Log("\n".join(shown[:-_LAST_LINES]), "\n".join(shown[-_LAST_LINES:]))
