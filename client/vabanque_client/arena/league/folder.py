"""This module names the files in a league's folder, and decides which folders may become one."""

from pathlib import Path

from vabanque_protocol.text import listing

from ..submissions import is_submission
from .store import FILE, LeagueError, LeagueStore

STANDINGS, GAMES, REPORT = "standings.csv", "games.csv", "report.html"
RECORDS, LOGS = "records", "logs"
_MADE = (STANDINGS, GAMES, REPORT, RECORDS, LOGS)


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
