"""This module splits a course's download into an entrant for each student."""

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from attrs import evolve

from vabanque_protocol.text import printable

from ..commands import BadEntrant
from ..entrant_lists import MOST_ENTRANTS, TOO_MANY
from ..play.job import Entrant
from ..work import Work
from .names import (
    Upload,
    display_name,
    is_download,
    is_junk,
    is_work,
    is_zip,
    parse_upload,
    safe_parts,
)
from .sources import Sources
from .submissions import is_submission, names_in, read_members, refused
from .unpacking import Member, members_of, open_zip, without_junk

_TYPED = "It is typed text or a link, and no file. Hand in the bot as a file."
_WRAPPERS = 3  # folders that may lie round a download, as when it was unpacked and zipped again


def read_zip(path: Path, scratch: Path, note: Callable[[str], None]) -> list[Entrant] | None:
    """Return the students of a download, or None for another zip. Raises `BadEntrant`."""
    with open_zip(path) as listed:
        members = without_junk(listed)
        for _ in range(_WRAPPERS):
            entries = defaultdict(list)
            for member in members:
                if not is_junk(member.parts[0]):
                    entries[member.parts[0]].append(member)
            if is_download(entries):
                return read_download(entries, scratch, note)
            if len(entries) != 1:
                break
            members = _inside(entries.popitem()[1], "")
    return None


def read_download(
    entries: Mapping[str, Iterable[Member]], scratch: Path, note: Callable[[str], None]
) -> list[Entrant]:
    """Return an entrant for each student, given the members under each name at the top."""
    students: defaultdict[object, list[tuple[Upload, list[Member]]]] = defaultdict(list)
    for name, members in sorted(entries.items()):
        files = list(members)
        if upload := parse_upload(name):
            students[upload.work.key or upload.work.name].append((upload, files))
        elif is_work(name) or any(len(member.parts) > 1 for member in files):  # added by hand
            students[name].append((Upload(Work(stem_of(name)), name, False), files))
        else:
            note(printable(f"Skipped {name}, which is no student's work."))
    if len(students) > MOST_ENTRANTS:
        raise BadEntrant(TOO_MANY)
    return [_student(uploads, scratch) for uploads in students.values()]


def read_uploads(paths: Iterable[Path], scratch: Path) -> list[Entrant]:
    """Return the students of an unpacked download, given paths that `parse_upload` takes."""
    return read_download({path.name: members_of(path) for path in paths}, scratch, print)


def class_folder(folder: Path, alone: bool) -> Path | None:
    """Return the folder that holds a class, if this is one or lies round one.

    `alone` means that nothing beside it was named. Else it is likelier one student's.
    """
    if is_submission(folder) or parse_upload(folder.name):
        return None
    inner = folder
    for _ in range(_WRAPPERS):
        names = names_in(inner)
        if is_download(names):
            return inner
        if len(names) != 1:
            break
        inner /= names[0]
    children = [folder / name for name in names_in(folder)]
    clones = sum(os.path.lexists(child / ".git") for child in children)
    if os.path.lexists(folder / ".git"):  # a student's clone, unless it is the course's own
        return folder if alone and clones > 1 else None
    if clones >= (1 if alone else 2):
        return folder
    folders = [child for child in children if os.path.isdir(child)]  # noqa: PTH112
    # Clones that have lost their .git still share the assignment's name.
    assignments = Counter(each.name.partition("-")[0] for each in folders if "-" in each.name)
    if not alone and max(assignments.values(), default=0) < 3:
        return None
    works = [each for each in folders if Sources.of_folder(each).bots(each)[0]]
    works += [child for child in children if is_zip(child.name)]
    return folder if len(works) > 1 else None


def stem_of(name: str) -> str:
    """Return the student's name in that of a loose file."""
    stem = Path(name).stem if is_work(name) else name
    return display_name(stem.removesuffix(".tar"))


def _student(uploads: Sequence[tuple[Upload, list[Member]]], scratch: Path) -> Entrant:
    notes = dict.fromkeys(note for upload, _ in uploads for note in upload.work.notes)
    work = evolve(uploads[0][0].work, notes=tuple(notes))
    if all(upload.is_typed for upload, _ in uploads):
        return refused(work, _TYPED)
    files = (_inside(members, upload.file) for upload, members in uploads if not upload.is_typed)
    return read_members(work, itertools.chain.from_iterable(files), scratch)


def _inside(members: Iterable[Member], name: str) -> list[Member]:
    """Give the members' top file or folder another name. With none, that folder is dropped."""
    # The name is cut from a longer one, so it can be one that leads upwards.
    top = safe_parts(name, windows=os.name == "nt")
    renamed = (member._replace(parts=(*top, *member.parts[1:])) for member in members)
    return [member for member in renamed if member.parts]
