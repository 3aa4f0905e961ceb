"""This module writes the students' pages, and then the report, which links to them."""

import threading
from contextlib import suppress
from pathlib import Path

from attrs import Factory, frozen
from tqdm import tqdm

from ....parallel import WorkerDied, map_in_processes, usable_cores
from ...play.job import ArenaError
from ..folder import FEEDBACK, REPORT
from .context import Results
from .feedback import MARK, Draft, FeedbackPages
from .report import report
from .reviews import Reviews

_FEW_PAGES = 50  # up to this many, starting other processes would not pay
_MOST_JOBS = 3  # one process cannot draft for more


@frozen
class ReviewOrder:
    """This class says how many games of each student to review, and in how many processes."""

    games: int | None = None
    jobs: int = 1
    stop: threading.Event = Factory(threading.Event)


def write_pages(results: Results, order: ReviewOrder) -> None:
    """Write all that can be written, and note the rest as errors. Raises `ArenaError`."""
    reviews = Reviews(results, order.games)
    reviews.add_missing(order.jobs, order.stop)
    if results.grades and results.files.make_folder(FEEDBACK):
        _write_feedback(results, reviews)
    results.files.write(REPORT, report(results))


def _write_feedback(results: Results, reviews: Reviews) -> None:
    grades, pages = results.grades, FeedbackPages(results)
    _remove_outdated(results.files.folder, {grade.page for grade in grades})
    drafts = (pages.draft(grade, reviews.of(grade.entrant)) for grade in grades)
    jobs = min(usable_cores(), _MOST_JOBS) if len(grades) > _FEW_PAGES else 1
    texts = map_in_processes(Draft.html, drafts, jobs)
    with_bar = tqdm(texts, total=len(grades), unit="page", leave=False, disable=None, delay=1)
    try:
        for grade, text in zip(grades, with_bar, strict=True):
            results.files.write(grade.page, text)
    except WorkerDied as error:
        raise ArenaError(str(error)) from None


def _remove_outdated(league: Path, pages: set[str]) -> None:
    """Delete the pages that no student has any more, as after a roster gave them other names."""
    for path in (league / FEEDBACK).glob("*.html"):
        with suppress(OSError):
            if f"{FEEDBACK}/{path.name}" not in pages and MARK.encode() in path.read_bytes():
                path.unlink()
