"""This module parses `@FILE`: one entrant a line, or a spreadsheet's table of names and bots."""

import csv
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vabanque_protocol.text import fold

from ..files import NotText, decode
from .commands import BadEntrant, normalized

MOST_ENTRANTS = 2000
TOO_MANY = f"The arena takes at most {MOST_ENTRANTS:,} entrants."
_MIB = 1024 * 1024
TITLE_LINES = 20  # the most lines that may precede the header
SEPARATORS = "\t;,"
# Headings, the likeliest first.
_BOT = ("bot", "entrant", "submission", "command", "program", "folder", "file", "path", "strategy")
_NAME = ("label", "name", "team", "student", "author", "player", "entrant")


class ListEntry(NamedTuple):
    """This is one entry of an entrant list. If `label` is empty, `text` may begin with `LABEL=`."""

    line: int
    label: str
    text: str


def read_text(path: Path, most_bytes: int = _MIB) -> str:
    """Read a text file of a limited size. Raises `BadEntrant`."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise BadEntrant(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise BadEntrant(f"{path} is over {most_bytes // _MIB} MiB, which no such file is.")
    try:
        return decode(data)
    except NotText:
        raise BadEntrant(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.") from None


def parse_list(text: str, is_entrant: Callable[[str], bool]) -> list[ListEntry]:
    """Parse a table if the text has headings, or else a plain list. Raises `BadEntrant`."""
    lines = [line.replace("\ufeff", "") for line in text.splitlines()]
    if sum(not _is_skipped(line) for line in lines) > MOST_ENTRANTS + TITLE_LINES:
        raise BadEntrant(TOO_MANY)
    try:
        for index, line in enumerate(lines[:TITLE_LINES]):
            if is_entrant(_unquoted(line)):
                break
            for separator in SEPARATORS:
                if not _is_skipped(line) and (columns := _columns(line, separator, is_entrant)):
                    return _table(lines, index + 1, separator, *columns)
        numbered = enumerate(lines, start=1)
        return [_line(n, line, is_entrant) for n, line in numbered if not _is_skipped(line)]
    except csv.Error as error:
        raise BadEntrant(f"The list cannot be read as a table: {error}.") from None


def _columns(
    line: str, separator: str, is_entrant: Callable[[str], bool]
) -> tuple[int | None, int] | None:
    """Return the indexes of the name and bot columns, or None if the line is not a header."""
    cells = _cells(line, separator)
    if sum(map(bool, cells)) < 2 and fold("".join(cells)) not in _BOT:
        return None  # a title, or another separator
    bot = _column(cells, _BOT)
    if bot is None:
        return None
    others = ["" if index == bot else cell for index, cell in enumerate(cells)]
    name = _column(others, _NAME)
    if name is None and any(map(is_entrant, cells)):
        return None  # as in "Ann,bot"
    return (next((i for i, cell in enumerate(others) if cell), None) if name is None else name), bot


def _column(cells: list[str], headings: tuple[str, ...]) -> int | None:
    """Find the column with one of these headings, in a short cell such as "Student's name"."""
    words = [fold(cell).rstrip(":").replace("_", " ").split() for cell in cells]
    plain = [each if all(re.fullmatch(r"[\w'()]+", w) for w in each) else [] for each in words]
    for heading in headings:
        found = [(len(each), i) for i, each in enumerate(plain) if heading in each]
        if found and min(found)[0] <= 2:
            return min(found)[1]
    return None


def _table(
    lines: list[str], start: int, separator: str, name: int | None, bot: int
) -> list[ListEntry]:
    entrants = []
    rows = csv.reader((f"{n}\n" for n in lines[start:]), delimiter=separator, skipinitialspace=True)
    for row in rows:
        cells = dict(enumerate(map(normalized, row)))
        label, text = "" if name is None else cells.get(name, ""), cells.get(bot, "")
        if (label or text) and not cells[0].startswith("#"):
            entrants.append(ListEntry(start + rows.line_num, label, text))
    return entrants


def _line(number: int, line: str, is_entrant: Callable[[str], bool]) -> ListEntry:
    """Parse one line. Split it only if it is not an entrant, since commands may hold commas."""
    text = _unquoted(line)
    if not is_entrant(text):
        for separator in SEPARATORS:
            match list(filter(None, _cells(line, separator))):
                case [bot] if is_entrant(bot):
                    return ListEntry(number, "", bot)
                case [label, bot] if is_entrant(f"label={bot}"):
                    return ListEntry(number, label, bot)
    return ListEntry(number, "", text)


def _cells(line: str, separator: str) -> list[str]:
    rows = csv.reader([line], delimiter=separator, skipinitialspace=True)
    return [normalized(cell) for cell in next(rows, [])]


def _unquoted(line: str) -> str:
    text = normalized(line)
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        return text[1:-1].replace('""', '"')  # as from a shell line or a spreadsheet
    return text


def _is_skipped(line: str) -> bool:
    return _unquoted(line).strip(f'{SEPARATORS}" ')[:1] in ("", "#")
