"""This module gives each student a row of `grades.csv`. It reports ratings, and makes no grade."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum

from attrs import frozen

from vabanque_protocol import STRATEGIES
from vabanque_protocol.text import counted, listing, spreadsheet_text

from ..course.causes import cause_of, missing_library
from ..course.labels import work_of_label
from ..course.students import Student, students_of
from ..standings import Row, Standings, csv_text
from ..work import FORBIDDEN
from .folder import FEEDBACK, GRADES, FileNames
from .leaderboard import Leaderboard
from .ratings import Rating
from .store import LeagueStore, Version
from .versions import Manifest

COLUMNS = ("name", "id", "status", "games", "rating", "rating_low", "rating_high", "note", "page")
NO_ANCHOR = "The anchor has not played yet, so 1500 is still the league's average."
ABSENT = "It was not among the entrants of the last run, so it may have been withdrawn."


class Status(StrEnum):
    """This enum says how far a student's newest work got."""

    RATED = "rated"
    NOT_PLAYED = "not played"
    CANNOT_LOAD = "cannot load"
    MISSING = "missing"


@frozen
class Grade:
    """A grade is one student's row. The members of a group have a row each, and one entrant."""

    name: str
    id: str
    status: Status
    versions: Sequence[Version]  # of their entrant, oldest first; none if it is missing
    games: int  # of the newest version
    rating: Rating | None  # of the newest version, if it is rated
    notes: Sequence[str]  # sentences that they may read
    private_notes: Sequence[str]  # for the teacher alone, since these may name others
    page: str  # the path of their page from the league's folder, with forward slashes

    @property
    def entrant(self) -> int | None:
        """The id of their newest version, which is its row in the standings."""
        return self.versions[-1].id if self.versions else None

    def cells(self) -> list[object]:
        """Return the CSV cells, in the order of `COLUMNS`."""
        rating = [round(each, 2) for each in self.rating] if self.rating else [""] * 3
        note = " ".join([*self.private_notes, *self.notes])
        name, id, note = map(spreadsheet_text, (self.name, self.id, note))
        return [name, id, self.status, self.games, *rating, note, self.page]


def grades_of(store: LeagueStore, standings: Standings, leaderboard: Leaderboard) -> list[Grade]:
    """Return a grade for each student, in the roster's order. House bots get none."""
    versions = defaultdict(list)
    for version in store.versions():
        versions[version.name].append(version)
    stored, pages, grades = store.works(), FileNames(), []
    manifests = {label: Manifest.loads(own[-1].manifest) for label, own in versions.items()}
    works = {
        label: stored.get(label) or work_of_label(label)
        for label, manifest in manifests.items()
        if manifest.start[0] not in STRATEGIES
    }
    last_run = max((manifests[label].began for label in works), default=0.0)
    settings = store.settings()
    is_forbidden = settings.get("forbid_house_bots")
    scale = [NO_ANCHOR] if settings.get("anchor") and not leaderboard.anchor else []
    for student in students_of(works, store.roster()):
        own = versions.get(student.label, [])
        rows = [standings.rows[version.id] for version in own]
        uses_house_bot = bool(own and works[student.label].house_bot)
        is_barred = is_forbidden and uses_house_bot and student.label != settings.get("anchor")
        status = Status.CANNOT_LOAD if is_barred else _status(rows)
        absence = [ABSENT] if own and manifests[student.label].began < last_run else []
        grades.append(
            Grade(
                student.name,
                student.id,
                status,
                own,
                rows[-1].games if rows else 0,
                leaderboard.ratings[rows[-1].id] if status is Status.RATED else None,
                [*student.notes, *([FORBIDDEN] if is_barred else _notes(rows, leaderboard))],
                [*scale, *absence, *student.private_notes],
                _page(student, pages),
            )
        )
    return grades


def grades_csv(grades: Iterable[Grade]) -> str:
    return csv_text([COLUMNS, *(grade.cells() for grade in grades)])


def grades_summary(grades: Sequence[Grade]) -> list[str]:
    counts = Counter(grade.status for grade in grades)
    parts = listing((f"{counts[status]} {status}" for status in Status if counts[status]), "and")
    return [f"{GRADES} has {counted(len(grades), 'student')}: {parts}."] if grades else []


def _status(rows: Sequence[Row]) -> Status:
    if not rows:
        return Status.MISSING
    if rows[-1].games:
        return Status.RATED
    return Status.CANNOT_LOAD if rows[-1].problem else Status.NOT_PLAYED


def _notes(rows: Sequence[Row], leaderboard: Leaderboard) -> list[str]:
    """Say what the figures alone would hide, given the row of each of a student's versions."""
    if not rows:
        return ["Nothing was handed in."]
    *earlier, newest = rows
    notes = []
    if earlier:
        rating, games = leaderboard.ratings[earlier[-1].id].value, earlier[-1].games
        notes.append(
            f"This is version {len(rows)}. "
            f"The one before is rated {rating:.0f}, from {counted(games, 'game')}."
        )
    if newest.forfeits:
        notes.append(f"It forfeited {newest.forfeits:,} of {counted(newest.games, 'game')}.")
    if newest.problem:
        notes += ["In the last run it could not load."] * bool(newest.games)
        notes.append(cause_of(newest.problem))
    elif advice := missing_library(newest.error_output):
        notes.append(advice)
    return notes


def _page(student: Student, names: FileNames) -> str:
    id = "" if student.name.endswith(student.id) else student.id
    return f"{FEEDBACK}/{names.take(student.name, id)}.html"
