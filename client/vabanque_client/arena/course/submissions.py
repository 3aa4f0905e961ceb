"""This module reads entrants that are folders. An author's mistake does not stop the others."""

import os
from pathlib import Path

from vabanque_protocol.text import printable

from ..commands import BadEntrant, normalized, read_command
from ..entrant_lists import read_text
from ..play.job import Entrant
from ..standings import short_listing

BOT_FILE, COMMAND_FILE = "bot.py", "command.txt"
_JUNK = ("__macosx", "__pycache__", "desktop.ini", "thumbs.db")


def is_junk(name: str) -> bool:
    """Return whether a file is hidden, or was left by a system or a tool."""
    return (name.startswith(".") and name not in (".", "..")) or name.lower() in _JUNK


def is_submission(folder: Path) -> bool:
    return bool(_file(folder, COMMAND_FILE) or _file(folder, BOT_FILE))


def inner_submissions(folder: Path) -> list[Path]:
    return [folder / name for name in _names(folder) if is_submission(folder / name)]


def read_submission(label: str, folder: Path) -> Entrant:
    try:
        if file := _file(folder, COMMAND_FILE):  # first, since it may well start a bot.py
            return Entrant.of_command(label, read_command(_command_line(file), folder), folder)
        if file := _file(folder, BOT_FILE):
            return Entrant.of_class(label, file, folder=folder)
        raise BadEntrant(f"It has no {BOT_FILE} and no {COMMAND_FILE}. {_what_is_there(folder)}")
    except (BadEntrant, ValueError, OSError) as error:
        folder = folder.resolve()
        return Entrant(label, folder=folder, files=(folder,), problem=printable(str(error)))


def _command_line(file: Path) -> str:
    lines = [normalized(line) for line in read_text(file).splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    if len(lines) != 1:
        raise BadEntrant(f"{file.name} must hold one command line, but holds {len(lines)}.")
    return lines[0]


def _what_is_there(folder: Path) -> str:
    if inner := inner_submissions(folder):
        return f"Move the files of its folder {inner[0].name} up one level."
    if not os.access(folder, os.R_OK):
        return "The folder cannot be read."
    names = _names(folder)
    return f"It holds {short_listing(names)}." if names else "It is empty."


def _file(folder: Path, wanted: str) -> Path | None:
    """Find a file whatever its case, since the author's file system may ignore case."""
    names = [wanted, *(name for name in _names(folder) if name.lower() == wanted)]
    return next((folder / name for name in names if os.path.isfile(folder / name)), None)  # noqa: PTH113


def _names(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir() if not is_junk(path.name))
    except OSError:
        return []
