"""This module packs an entrant's files as a tar archive, for a sandbox or another machine."""

import os
import stat
import tarfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from attrs import evolve

from vabanque_protocol.text import printable

from .job import ArenaError, Entrant
from .process.usage import MB

MOST_FILES = 50_000


class CannotPack(ArenaError):
    """An entrant's files are too large, or cannot be read."""


def portable(entrant: Entrant) -> Entrant:
    """Return the entrant with paths relative to the folder in which its archive is unpacked."""
    base = _base(entrant)

    def moved(word: str) -> str:
        path = Path(os.path.normpath((entrant.folder or Path.cwd()) / word))
        is_path = Path(word).is_absolute() or not entrant.folder
        if is_path and word and any(path.is_relative_to(own) for own in entrant.files):
            return f"./{path.relative_to(base).as_posix()}"
        return word

    file = entrant.file and entrant.file.relative_to(base)
    command = tuple(map(moved, entrant.command))
    return evolve(entrant, command=command, file=file, folder=None, files=())


def pack(entrant: Entrant, hidden: Collection[Path], most_mb: int, into: IO[bytes]) -> None:
    """Archive an entrant's files. Links are not followed out of them. Raises `CannotPack`."""
    base, size = _base(entrant), 0
    try:
        members = []
        for path, status in _own_files(entrant, hidden):
            members.append((path, _member(path, status, base)))
            size += members[-1][1].size
            if size > most_mb * MB or len(members) > MOST_FILES:
                limits = f"{most_mb} MB, or {MOST_FILES:,} in number"
                raise CannotPack(f"The files of {entrant.label} exceed {limits}.")
        with tarfile.open(fileobj=into, mode="w") as archive:
            for path, member in members:
                if member.isfile():
                    with path.open("rb") as file:
                        archive.addfile(member, file)
                else:
                    archive.addfile(member)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        raise CannotPack(
            printable(f"The files of {entrant.label} cannot be copied ({cause}).")
        ) from None


def unpack(source: IO[bytes], folder: Path) -> None:
    """Extract an archive, readable by all since a sandbox may be another user. Raises `OSError`."""
    folder.mkdir(exist_ok=True)
    with tarfile.open(fileobj=source) as archive:
        archive.extraction_filter = getattr(tarfile, "tar_filter", None)  # since Python 3.11.4
        archive.extractall(folder)
    for each, _, _ in os.walk(folder):
        Path(each).chmod(0o755)


def _base(entrant: Entrant) -> Path:
    parents = [path.parent for path in entrant.files]
    return entrant.folder or Path(os.path.commonpath(parents or [Path.cwd()]))


def _own_files(entrant: Entrant, hidden: Collection[Path]) -> Iterator[tuple[Path, os.stat_result]]:
    waiting = [(path, path.stat()) for path in entrant.files if path.exists()]
    while waiting:
        path, status = waiting.pop()
        if stat.S_ISDIR(status.st_mode):
            inside = [each for each in sorted(path.iterdir()) if each.name != ".git"]
            waiting += [
                (each, each.lstat()) for each in inside if not (each in hidden and each.is_dir())
            ]
        elif not stat.S_ISREG(status.st_mode) and not stat.S_ISLNK(status.st_mode):
            continue
        yield path, status


def _member(path: Path, status: os.stat_result, base: Path) -> tarfile.TarInfo:
    member = tarfile.TarInfo(path.relative_to(base).as_posix())
    member.mode = 0o755 if status.st_mode & 0o111 else 0o644
    member.mtime = int(status.st_mtime)  # by which Python trusts its bytecode
    if stat.S_ISDIR(status.st_mode):
        member.type = tarfile.DIRTYPE
    elif stat.S_ISLNK(status.st_mode):
        target = path.readlink()
        is_own = target.is_relative_to(base)
        member.type = tarfile.SYMTYPE
        member.linkname = os.path.relpath(target, path.parent) if is_own else str(target)
    else:
        member.size = status.st_size
    return member
