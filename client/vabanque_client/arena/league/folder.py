"""This module names the files in a league's folder, and decides which folders may become one."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from vabanque_protocol.text import listing

from ..course.names import is_device
from ..course.submissions import is_submission
from .store import FILE, LeagueError, LeagueStore

STANDINGS, GAMES, REPORT = "standings.csv", "games.csv", "report.html"
RECORDS, LOGS = "records", "logs"
GRADES, FEEDBACK, REVIEWS = "grades.csv", "feedback", "reviews"
_MADE = (STANDINGS, GAMES, REPORT, RECORDS, LOGS, GRADES, FEEDBACK, REVIEWS)


class FileNames:
    """This class turns people's names into file names that every system takes and tells apart."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def take(self, text: str, id: str = "") -> str:
        name = re.sub(r"[^\w -]", "_", f"{text[:40]} {id[:16]}").strip()
        if not name or is_device(name):
            name += "_"
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def no_league(folder: Path) -> LeagueError:
    return LeagueError(f"There is no league in {folder}. To start one, give --game and entrants.")


def check_apart(folder: Path, path: Path | None) -> None:
    """Raise `LeagueError` if another output would overwrite one of the league's files."""
    if path and path.resolve() in {(folder / name).resolve() for name in (*_MADE, FILE)}:
        raise LeagueError(f"The league writes {path} itself. Give another name, or leave it out.")


def open_store(folder: Path, create: bool) -> LeagueStore:
    """Open a league's database, or create it in a safe folder. Raises `LeagueError`, `OSError`."""
    if not (folder / FILE).exists():
        if not create:
            raise no_league(folder)
        if taken := [name for name in _MADE if (folder / name).exists()]:
            raise LeagueError(
                f"{folder} holds {listing(taken, 'and')} but no {FILE}. "
                "A new league would write over them, so give another folder."
            )
        if is_submission(folder):
            raise LeagueError(f"{folder} is a submission. Give --league a folder of its own.")
        if folder.is_file():
            raise LeagueError(f"{folder} is a file. Give --league a folder.")
        folder.mkdir(parents=True, exist_ok=True)
    return LeagueStore(folder)
