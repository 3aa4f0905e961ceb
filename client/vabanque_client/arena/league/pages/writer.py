"""This module writes the students' pages, and then the report, which links to them."""

import threading
from contextlib import suppress
from pathlib import Path

from attrs import Factory, frozen
from tqdm import tqdm

from ..folder import FEEDBACK, REPORT
from .context import Results
from .feedback import MARK, FeedbackPages
from .report import report
from .reviews import Reviews


@frozen
class ReviewOrder:
    """This class says how many games of each student to review, and in how many processes."""

    games: int | None = None
    jobs: int = 1
    stop: threading.Event = Factory(threading.Event)


def write_pages(results: Results, order: ReviewOrder) -> None:
    files, reviews = results.files, Reviews(results, order.games)
    reviews.add_missing(order.jobs, order.stop)
    if results.grades and files.make_folder(FEEDBACK):
        _remove_outdated(files.folder, {grade.page for grade in results.grades})
        pages = FeedbackPages(results)
        for grade in tqdm(results.grades, unit="page", leave=False, disable=None, delay=1):
            own = reviews.of(grade.versions[-1].id) if grade.rating else {}
            files.write(grade.page, pages.page(grade, own))
    files.write(REPORT, report(results))


def _remove_outdated(league: Path, pages: set[str]) -> None:
    """Delete the pages that no student has any more, as after a roster gave them other names."""
    for path in (league / FEEDBACK).glob("*.html"):
        with suppress(OSError):
            if f"{FEEDBACK}/{path.name}" not in pages and MARK.encode() in path.read_bytes():
                path.unlink()
