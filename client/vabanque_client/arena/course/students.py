"""This module joins the roster to the work that was handed in, so that nobody is left out."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import Factory, define

from vabanque_protocol.text import fold

from ..standings import short_listing
from ..work import MOODLE, Work
from .roster import RosterRow, participant_numbers

_BLIND = re.compile(r"(Participant|anon) \w+")


@define
class Student:
    """A student is a row of the roster, or the author of work that no row accounts for."""

    name: str
    id: str
    label: str = ""  # of their entrant, which a group shares; empty if they handed in nothing
    notes: list[str] = Factory(list)  # sentences that they may read
    private_notes: list[str] = Factory(list)  # for the teacher, since these may name others


def students_of(works: Mapping[str, Work], roster: Sequence[RosterRow]) -> list[Student]:
    """Return the roster's students in its order, then all others. `works` is keyed by label."""
    is_moodle = any(work.system == MOODLE for work in works.values())
    ids = [row.id for row in roster]
    ids = (participant_numbers(ids) or ids) if is_moodle else ids
    listed = [Student(row.name or row.id, id) for row, id in zip(roster, ids, strict=True)]
    others, matcher = [], _Matcher(roster, ids, works)
    # A download's ids are surer than a folder's name, so they claim their rows first.
    for label, work in sorted(works.items(), key=lambda item: not item[1].id):
        group = matcher.group_of(work)
        found = [listed[index] for index in group or matcher.rows_of(work)]
        free = [student for student in found if not student.label]
        if free and (group or len(found) == 1):
            for student in free:
                student.label = label
                _note_name(student, work, is_group=bool(group))
            continue
        others.append(Student(work.name if work.id else label, work.id, label))
        if found:
            rows = short_listing([student.id or student.name for student in found])
            others[-1].private_notes.append(f"It may be the work of {rows} on the roster.")
            for student in found:
                student.private_notes.append(f"The row of {label} may be their work.")
        elif roster:
            others[-1].private_notes.append("Not on the roster.")
    _note_works([*listed, *others], works)
    return [*listed, *others]


def _note_name(student: Student, work: Work, is_group: bool) -> None:
    if is_group:
        student.notes.append(f"Handed in by the group {work.name}.")
    elif work.system == MOODLE and not _BLIND.fullmatch(work.name):
        if student.name.endswith(student.id) and student.id:  # the roster has no names
            return
        if not set(_words(work.name)) & set(_words(student.name)):
            student.private_notes.append(f"The download has the name {work.name} for this id.")


def _note_works(students: Iterable[Student], works: Mapping[str, Work]) -> None:
    twins = defaultdict(list)
    for label, work in works.items():
        twins[work.fingerprint].append(label)
    for student in students:
        if student.label:
            work = works[student.label]
            student.notes += work.notes
            if work.house_bot:
                student.notes.append(f"It uses a house bot: {work.house_bot}.")
            same = [label for label in twins[work.fingerprint] if label != student.label]
            if work.fingerprint and same:
                student.private_notes.append(f"Identical to the work of {short_listing(same)}.")


class _Matcher:
    """A matcher finds the rows of the roster that a piece of work may belong to."""

    def __init__(
        self, roster: Sequence[RosterRow], ids: Sequence[str], works: Mapping[str, Work]
    ) -> None:
        def index(keys: Callable[[RosterRow], Iterable[str]]) -> dict[str, list[int]]:
            rows = defaultdict(list)
            for number, row in enumerate(roster):
                for key in set(keys(row)) - {""}:
                    rows[key].append(number)
            return dict(rows)

        self._ids = {id: [number] for number, id in enumerate(ids) if id}
        self._usernames = index(lambda row: [fold(row.username)])
        self._names = index(lambda row: [fold(row.name), fold(row.id)])
        self._spellings = index(lambda row: _spellings(row.name))
        self._aliases = index(
            lambda row: (_squashed(alias.partition("@")[0]) for alias in row.aliases)
        )
        self._has_ids = any(work.id in self._ids for work in works.values())
        self._assignments = self._prefixes(fold(work.name) for work in works.values())

    def group_of(self, work: Work) -> list[int]:
        """Return the members, if a group handed the work in. Moodle's id is then the group's."""
        name = _squashed(work.name)
        is_person = name in self._spellings or _BLIND.fullmatch(work.name)
        return self._aliases.get(name, []) if work.system == MOODLE and not is_person else []

    def rows_of(self, work: Work) -> list[int]:
        if work.id and self._has_ids:  # then a namesake with another id is another person
            return self._ids.get(work.id, [])
        name = fold(work.name)
        usernames = [name.removeprefix(prefix) for prefix in self._assignments]
        tries = [
            *(self._usernames.get(username) for username in usernames),
            self._names.get(name),
            self._spellings.get(_squashed(name)),
            self._aliases.get(_squashed(name)),
        ]
        return next(filter(None, tries), [])

    def _prefixes(self, names: Iterable[str]) -> list[str]:
        """Return the ASSIGNMENT- of clones named ASSIGNMENT-USERNAME. Both may have hyphens."""
        prefixes = Counter(
            name[: hyphen.end()]
            for name in names
            for hyphen in re.finditer("-", name)
            if name[hyphen.end() :] in self._usernames
        )
        return sorted(prefixes, key=lambda prefix: (-prefixes[prefix], len(prefix)))[:1]


def _words(name: str) -> list[str]:
    """Split a name into words, without case, punctuation or Latin accents."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", fold(name)))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def _squashed(name: str) -> str:
    return "".join(_words(name))


def _spellings(name: str) -> list[str]:
    """Return a name as file names have it, with each of its words first: annlee and leeann."""
    words = _words(name)[:8]
    return ["".join(words[cut:] + words[:cut]) for cut in range(len(words))]
