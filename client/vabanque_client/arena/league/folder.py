"""What a league's folder holds, and which folders may become one."""

from pathlib import Path

from vabanque_protocol.text import listing

from ..submissions import is_submission
from .store import FILE, LeagueError, Store

STANDINGS, GAMES, REPORT = "standings.csv", "games.csv", "report.html"
RECORDS, LOGS = "records", "logs"


def no_league(folder: Path) -> LeagueError:
    return LeagueError(f"There is no league in {folder}. To start one, give --game and entrants.")


def open_store(folder: Path, create: bool) -> Store:
    """Raises `LeagueError` or `OSError`."""
    if not (folder / FILE).exists():
        if not create:
            raise no_league(folder)
        ours = (STANDINGS, GAMES, REPORT, RECORDS, LOGS)
        if taken := [name for name in ours if (folder / name).exists()]:
            raise LeagueError(
                f"{folder} holds {listing(taken, 'and')} but no {FILE}. "
                "A new league would write over them, so give another folder."
            )
        if is_submission(folder):
            raise LeagueError(f"{folder} is a submission. Give --league a folder of its own.")
        if folder.is_file():
            raise LeagueError(f"{folder} is a file. Give --league a folder.")
        folder.mkdir(parents=True, exist_ok=True)
    return Store(folder)
