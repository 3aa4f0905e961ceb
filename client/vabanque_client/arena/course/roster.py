"""This module parses `--roster`: a course's list of students, as its system exports it."""

import csv
import io
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from vabanque_protocol.text import fold, printable, quote, tidy, visible

from ..commands import BadEntrant
from ..entrant_lists import MOST_ENTRANTS, SEPARATORS, TITLE_LINES, read_text

_MOST_BYTES = 16 * 1024 * 1024  # a gradebook has a column for each assignment of the year
_MOST_ALIASES, _LONGEST_ALIAS = 12, 100
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
# Headings, the likeliest first. Where a language is not here, the columns' order tells.
_ID = (
    "identifier|id|identifiant|identificador|identificativo|kennung|student id|user id|"
    "participant id|id number|student number|sis user id|matrikelnummer|username|"
    "github username|email|email address|e mail"
)
_NAME = (
    "full name|student name|vollständiger name|nom complet|nombre completo|nome completo|"
    "volledige naam|name|student|nom|nombre|nome|naam|étudiant|estudiante"
)
_FIRST = "first name|firstname|given name|vorname|prénom|nombre|nome|voornaam"
_LAST = "last name|lastname|surname|family name|nachname|nom|apellidos|cognome|achternaam"
_TEST_STUDENT = ("student, test", "test student")  # the teacher, in Canvas's Student View
_NO_NAME = re.compile(r"stat(us|ut|o)|estado|gr(oup|up|oep).*|github.*|e ?mail.*|grade")
_NUMBERED = re.compile(r"(\D{3,}?) ?(\d+)")  # Moodle's "Participant 12", in any language


@frozen
class RosterRow:
    """A roster row names one student. Leagues store it."""

    name: str
    id: str
    username: str = ""  # on GitHub
    aliases: tuple[str, ...] = ()  # its other cells, such as a login or a group


class _Columns(NamedTuple):
    """This tuple holds the indexes of a roster's columns."""

    id: int | None
    names: list[int]  # the full name, or its parts
    username: int | None


def read_roster(path: Path) -> list[RosterRow]:
    """Read a roster's file. Raises `BadEntrant`."""
    if path.suffix.lower() in _WORKBOOKS:
        raise BadEntrant(f"The roster {path} is a workbook. Save it as CSV, and give that.")
    text = read_text(path, _MOST_BYTES)
    try:
        return parse_roster(text)
    except BadEntrant as error:
        raise BadEntrant(f"The roster {path} cannot be used. {error}") from None


def parse_roster(text: str) -> list[RosterRow]:
    """Parse a table of students, in its own order. Raises `BadEntrant`."""
    separator, start = _find_header(text)
    try:
        header, *body = itertools.islice(_rows(text, separator, strict=True), start, None)
    except csv.Error as error:
        raise BadEntrant(f"A quotation mark in it is out of place: {error}.") from None
    body = [row for row in body if row != header and not _is_remark(row)]
    if len(body) > MOST_ENTRANTS + TITLE_LINES:
        raise BadEntrant(f"It has more than {MOST_ENTRANTS:,} students.")
    columns = _with_names(_columns(header, body), header, body)
    rows = [_row(cells, columns) for cells in body]
    if _is_gradebook(header):  # its first rows tell of the assignments
        rows = list(itertools.dropwhile(lambda row: not row.id, rows))
        rows = [row for row in rows if fold(row.name) not in _TEST_STUDENT]
    rows = [row for row in rows if row.id or fold(row.name) not in ("", "points possible")]
    if not rows:
        raise BadEntrant("It has headings, but no students.")
    return _without_repeats(rows)


def participant_numbers(ids: Sequence[str]) -> list[str]:
    """Return the number in each id if they are Moodle's, which all begin alike. Else return []."""
    matches = list(filter(None, map(_NUMBERED.fullmatch, ids)))
    is_alike = len(matches) == len(ids) and len({match[1] for match in matches}) == 1
    return [match[2] for match in matches] if is_alike else []


def _rows(text: str, separator: str, strict: bool = False) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    return [[printable(tidy(cell)) for cell in row] for row in rows]


def _is_remark(row: list[str]) -> bool:
    """Return whether a row is empty, a comment or a total."""
    first, *rest = list(filter(None, row)) or [""]
    return _heading(first) in ("total", "totals") or (not rest and first[:1] in ("", "#", "`"))


def _find_header(text: str) -> tuple[str, int]:
    """Return the separator and the index of the row that looks most like a header."""
    found = []
    for separator in SEPARATORS:
        try:
            rows = _rows(text[:50_000], separator)
        except csv.Error:
            continue
        for index, row in enumerate(rows[:TITLE_LINES]):
            columns = _columns(row, [each for each in rows[index + 1 : index + 6] if any(each)])
            known = (columns.id is not None) + bool(columns.names)
            # A title can be one such word too, but has fewer cells than the header below it.
            found.append((known, sum(map(bool, row)), index, separator))
    known, _, index, separator = max(found, default=(0, 0, 0, ""), key=lambda each: each[:3])
    if not known:
        raise BadEntrant(
            "No row has a heading such as Name or ID. Give Moodle's grading worksheet, "
            "Canvas's gradebook, GitHub Classroom's roster, or a table with those two headings."
        )
    return separator, index


def _columns(header: list[str], body: Sequence[list[str]]) -> _Columns:
    headings = [_heading(cell) for cell in header]

    def find(known: str) -> int | None:
        return next((headings.index(each) for each in known.split("|") if each in headings), None)

    id, name, first, last = map(find, (_ID, _NAME, _FIRST, _LAST))
    if "id" not in headings and "identifier" not in headings:
        id = 0 if _is_worksheet(header, body) else 1 if _is_gradebook(header) and not id else id
    if first is not None and last is not None and name in (None, first, last):
        return _Columns(id, [first, last], find("github username"))
    names = [index for index in (first, name) if index is not None]  # as in "Vorname, Name"
    is_whole = name is not None and (first == name or " " in headings[name])
    return _Columns(id, names[-1:] if is_whole else names, find("github username"))


def _is_worksheet(header: list[str], body: Sequence[list[str]]) -> bool:
    """Return whether the first column has Moodle's ids, under a heading in any language."""
    if len(header) < 2 or not header[0] or re.search(r"\d", header[0]):
        return False
    numbers = participant_numbers([row[0] for row in body])
    return 0 < len(set(numbers)) == len(body) and _heading(header[0]) not in _NAME.split("|")


def _is_gradebook(header: list[str]) -> bool:
    """Return whether these are Canvas's headings, which have "SIS" in any language."""
    return any(re.search(r"(?i)(?<![a-z])sis(?![a-z])", cell) for cell in header[2:])


def _with_names(columns: _Columns, header: list[str], body: Sequence[list[str]]) -> _Columns:
    """Take the column beside the ids for the names, if no heading was known and it can be."""
    if columns.names or columns.id is None:
        return columns
    beside = 1 if columns.id == 0 else columns.id - 1
    cells = {_cell(row, beside) for row in body}
    # Under blind marking there are no names, and that column has a few statuses.
    if 2 * len(cells) <= len(body) or _NO_NAME.fullmatch(_heading(_cell(header, beside))):
        return columns
    return columns._replace(names=[beside])


def _row(cells: list[str], columns: _Columns) -> RosterRow:
    id = re.sub(r"^(\d+)[.,]0+$", r"\1", _cell(cells, columns.id))  # as a spreadsheet saves it
    name = " ".join(filter(None, (_cell(cells, index) for index in columns.names)))
    others = [cell for index, cell in enumerate(cells) if index not in columns.names]
    aliases = [cell for cell in others[:_MOST_ALIASES] if 0 < len(cell) <= _LONGEST_ALIAS]
    return RosterRow(name, visible(id), _cell(cells, columns.username), tuple(aliases))


def _without_repeats(rows: list[RosterRow]) -> list[RosterRow]:
    """Drop a student's second row, as from a second section. Without ids, nobody is dropped."""
    first: dict[object, RosterRow] = {}
    for index, row in enumerate(rows):
        earlier = first.setdefault(row.id or index, row)
        if fold(earlier.name) != fold(row.name):
            both = f"{quote(earlier.name)} and {quote(row.name)}"
            raise BadEntrant(f"{both} have the same id, {quote(row.id)}.")
    return list(first.values())


def _heading(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(cell)))


def _cell(row: list[str], index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""
