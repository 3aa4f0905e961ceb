"""This module parses the file names in Moodle's and Canvas's downloads, and in archives."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from vabanque_protocol.text import printable, tidy

from ..commands import SCRIPT_SUFFIXES
from ..work import CANVAS, MOODLE, Work

BOT_FILE, COMMAND_FILE = "bot.py", "command.txt"
SOURCE_SUFFIXES = (*SCRIPT_SUFFIXES, ".c", ".cpp", ".cs", ".go", ".h", ".java", ".rs")
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_DOCUMENTS = (".html", ".pdf", ".docx", ".txt")
_LONGEST_NAME = 200
_JUNK = ("__macosx", "__pycache__", "desktop.ini", "thumbs.db")
_MOODLE = re.compile(
    r"(?s)(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?P<kind>[a-z0-9]+)(?:_(?P<file>.*))?"
)
_CANVAS_FILE = r"_(?:(?P<typed>text|link)\.html|[0-9]+_(?P<file>.+))"
_ANONYMOUS = re.compile(rf"(?s)(LATE_)?(?P<name>anon)_(LATE_)?(?P<id>[0-9A-Za-z]+){_CANVAS_FILE}")
# A short or padded number before two long ones ends the name, as in team_1_4711_90210_bot.py.
_CANVAS = re.compile(
    r"(?s)(?P<name>.*?(?:_0*[0-9]{1,2}(?=_[0-9]{3,}_[0-9]{3,}_))?)(_?LATE)?"
    r"_(?![0-9]{4}_[0-9][0-9]?_[0-9][0-9]?[._])(?P<id>[0-9]+)"  # no date, as in bot_2025_3_14.py
    + _CANVAS_FILE
)


class Upload(NamedTuple):
    """An upload is one file or folder at the top of a download."""

    work: Work
    file: str  # as the student named it; empty for a folder that the system made
    is_typed: bool  # it holds text that was typed into the system's page


def parse_upload(name: str) -> Upload | None:
    """Parse a name that Moodle or Canvas gave, or return None for any other."""
    if match := _MOODLE.fullmatch(name):
        system, is_typed, notes = MOODLE, match["kind"] != "file", []
    elif match := _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        system, is_typed = CANVAS, bool(match["typed"])
        notes = ["Canvas marks it as late."] * ("LATE_" in name[: match.start("id")])
    else:
        return None
    student, id = display_name(match["name"], ""), match["id"] or ""
    if student in ("", "Participant", "anon"):
        student = f"{student} {id}".strip() or "?"
    return Upload(Work(student, system, id, tuple(notes)), match["file"] or "", is_typed)


def is_download(names: Collection[str]) -> bool:
    """Return whether these are the names in a download. A student's own can look like Canvas's."""
    uploads = {name: parse_upload(name) for name in names}
    if any(upload and upload.work.system == MOODLE for upload in uploads.values()):
        return True
    ours = [name for name, upload in uploads.items() if upload]
    others = [name for name, upload in uploads.items() if not upload]
    if any(name.lower() in (BOT_FILE, COMMAND_FILE) for name in others):
        return False
    if any(map(is_work, ours)):
        return len(ours) > sum(map(is_work, others))
    # Else they may be data, as in weights_1_2_a.npy, or folders, as in team_1_2024_final.
    return not others and any(name.lower().endswith(_DOCUMENTS) for name in ours)


def is_work(name: str) -> bool:
    """Return whether a file of this name is likely to be handed in as a bot."""
    return name.lower().endswith((*SOURCE_SUFFIXES, *OTHER_ARCHIVES, ".zip", ".ipynb"))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_junk(name: str) -> bool:
    """Return whether a file is hidden, or was left by a system or a tool."""
    if _MOODLE.fullmatch(name):  # a student with only one name may have a dot for the other
        return name.startswith("._")
    return (name.startswith(".") and name not in (".", "..")) or name.lower() in _JUNK


def is_ignored_folder(name: str, beside: Collection[str]) -> bool:
    """Return whether a folder is junk or part of a virtual environment, given its neighbours."""
    of_venv = "pyvenv.cfg" in beside and name.lower() in ("bin", "lib", "lib64", "scripts", "share")
    return of_venv or is_junk(name) or name in ("venv", "site-packages")


def safe_parts(name: str, windows: bool) -> tuple[str, ...]:
    """Split a path from an archive into names that lead only downwards, as `unzip` does."""
    name = re.sub(r"^[A-Za-z]:", "", printable(unicodedata.normalize("NFC", name)))
    parts = re.split(r"[/\\]", name)
    if windows:
        parts = [re.sub(r'[:*?"<>|]', "_", part).rstrip(". ") for part in parts]
        parts = [f"_{part}" if is_device(part) else part for part in parts]
    return tuple(part for part in parts if part not in ("", ".", ".."))


def is_device(name: str) -> bool:
    """Return whether Windows reserves a file name."""
    stem = name.partition(".")[0].rstrip()
    return bool(re.fullmatch(r"(?i)con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]", stem))


def display_name(name: str, default: str = "?") -> str:
    return printable(tidy(name))[:_LONGEST_NAME] or default
