"""This module sums up `--check` for each student, in words and as CSV."""

from collections.abc import Sequence
from typing import NamedTuple

from vabanque_protocol.text import listing, spreadsheet_text

from .conformance import Check
from .course.causes import cause_of
from .course.roster import RosterRow
from .course.students import Student, students_of
from .play.job import Entrant
from .standings import csv_text
from .work import Work

COLUMNS = ("name", "id", "status", "failed", "note", "version")
_CSV_VERSION = 1


class _Verdict(NamedTuple):
    """This tuple holds one student's result."""

    student: Student
    failed: Sequence[str] = ()
    problem: str = ""  # why their entrant cannot load

    @property
    def status(self) -> str:
        if not self.student.label:
            return "missing"
        return "cannot load" if self.problem else "fails" if self.failed else "passes"


class CheckReport:
    """A check's report has the same students as a league's `grades.csv` would have."""

    def __init__(
        self, entrants: Sequence[Entrant], checks: Sequence[Check], roster: Sequence[RosterRow]
    ) -> None:
        # House bots are no students. They count only if nothing else was checked.
        works = {e.label: e.work for e in entrants if e.work}
        works = works or {e.label: Work(e.label) for e in entrants}
        results = {e.label: (c.failed, e.problem) for e, c in zip(entrants, checks, strict=True)}
        self._verdicts = [
            _Verdict(student, *results.get(student.label, ((), "")))
            for student in students_of(works, roster)
        ]
        self._noun = "students" if roster else "entrants"
        self._is_alone = len(checks) == len(self._verdicts) == 1
        self.passed = all(c.passed for c in checks) and all(v.student.label for v in self._verdicts)

    def lines(self) -> list[str]:
        lines = []
        for student, failed, _ in self._verdicts:
            name = student.label or f"{student.name} ({student.id})".removesuffix(" ()")
            if not student.label:
                lines.append(f"{name} is missing: nothing was handed in.")
            elif failed and not self._is_alone:
                lines.append(f"{name} fails: {listing(failed, 'and')}.")
            lines += [f"{name}: {note}" for note in (*student.private_notes, *student.notes)]
        passed = sum(verdict.status == "passes" for verdict in self._verdicts)
        total = f"{passed} of {len(self._verdicts)} {self._noun} pass every check."
        return lines if self._is_alone else [*lines, total]

    def csv(self) -> str:
        rows: list[Sequence[object]] = [COLUMNS]
        for verdict in self._verdicts:
            student, cause = verdict.student, cause_of(verdict.problem)
            note = " ".join([*student.private_notes, *student.notes, cause]).strip()
            cells = (student.name, student.id, verdict.status, ", ".join(verdict.failed), note)
            rows.append([*map(spreadsheet_text, cells), _CSV_VERSION])
        return csv_text(rows)
