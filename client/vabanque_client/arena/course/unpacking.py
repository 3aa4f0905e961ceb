"""This module unpacks one student's files into a folder of their own, within stated limits."""

import errno
import io
import os
import shutil
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from vabanque_protocol.text import quote

from ..commands import BadEntrant
from .names import is_ignored_folder, is_junk, is_zip, safe_parts

MOST_MB, MOST_ZIP_MB, MOST_FILES, MOST_LEVELS, MOST_ZIPS = 100, 500, 10_000, 32, 3
MOST_LISTED = 50_000  # in all of a student's zips, with the files that are skipped
_MOST_INDEX_MB = 8  # of a zip's list of files: some 50,000 names
_MB = 1024 * 1024
_ENCRYPTED, _UTF_8 = 0x1, 0x800  # a member's flags
# What `zipfile` raises for damaged input.
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError)


class Member(NamedTuple):
    """A member is a file, link or folder in an archive, or in a folder that is to be copied."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None  # only a regular file has one
    is_link: bool = False


class _ZipReader(io.BufferedReader):
    """This file refuses a huge read. `zipfile` makes one only for a huge list of files."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MOST_INDEX_MB * _MB:
            raise BadEntrant(
                f"Its zip has too many files: the limit on their list is {_MOST_INDEX_MB} MB."
            )
        return super().read(size)


@contextmanager
def open_zip(path: Path) -> Iterator[list[Member]]:
    """Yield a zip's members, which can be opened until the context ends. Raises `BadEntrant`."""
    with _errors_of(path.name):
        file = _ZipReader(io.FileIO(path))
    with file:
        with _errors_of(path.name):
            archive = zipfile.ZipFile(file)
        with archive:
            members = (_zip_member(archive, info) for info in archive.infolist())
            yield list(members)


def members_of(path: Path) -> Iterator[Member]:
    """Yield a file, or all that is in a folder. Their paths begin with its own name."""
    if path.is_symlink() or not path.is_dir():
        yield _disk_member(path, path.parent)
        return
    yield Member((path.name,))
    for parent, folders, files in os.walk(path):
        here = Path(parent)
        folders[:] = sorted(name for name in folders if not is_ignored_folder(name, files))
        links = [name for name in folders if (here / name).is_symlink()]
        for name in [*links, *sorted(files)]:
            if not _is_junk_file(name):
                yield _disk_member(here / name, path.parent)


class Unpacker:
    """An unpacker fills one student's folder. Its methods raise `BadEntrant`.

    It makes only folders and regular files, so no later path can lead through a link.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.links: list[str] = []  # those that were left out
        self._bytes = self._zip_bytes = 0
        self._paths: set[Path] = set()
        self._depth = self._listed = 0

    def copy(self, members: Iterable[Member], into: Path | None = None) -> None:
        files = {}
        for member in members:  # by their stated sizes, which `zipfile` never reads beyond
            if member.is_link:
                self.links.append(member.parts[-1])
            elif member.open:
                path = (into or self.folder).joinpath(*member.parts)
                self._count(path, member.size)
                files[path] = member.open
        for path, source in files.items():
            with _errors_of(path.name):
                path.parent.mkdir(parents=True, exist_ok=True)
                with source() as data, path.open("wb") as file:
                    shutil.copyfileobj(data, file)
                path.chmod(0o755)  # an upload loses the mark of an executable

    def unzip(self, zips: Iterable[Path]) -> None:
        """Replace each of these zips, which are all that are left, with a folder of its name."""
        self._depth += 1
        if self._depth > MOST_ZIPS:
            raise BadEntrant(f"It has zips in zips, deeper than the limit of {MOST_ZIPS}.")
        for path in zips:
            with _errors_of(path.name):  # a folder of the plain name may be there already
                into = path.with_name(f"{path.name}_") if path.with_suffix("").exists() else None
            with open_zip(path) as members:
                self._listed += len(members)
                if self._listed > MOST_LISTED:
                    raise BadEntrant(f"Its zips list too many files: the limit is {MOST_LISTED:,}.")
                self.copy(without_junk(members), into or path.with_suffix(""))
            with _errors_of(path.name):
                path.unlink()

    def _count(self, path: Path, size: int) -> None:
        levels = len(path.parts) - len(self.folder.parts)
        if levels > MOST_LEVELS:
            raise BadEntrant(f"It has folders in folders, deeper than the limit of {MOST_LEVELS}.")
        if is_zip(path.name):  # it may be mostly a virtual environment, which is never unpacked
            self._zip_bytes += size
        else:
            self._bytes += size
        while path != self.folder and path not in self._paths:
            self._paths.add(path)
            path = path.parent
        if self._bytes > MOST_MB * _MB:
            raise BadEntrant(f"It is too large: unpacked, the limit is {MOST_MB} MB.")
        if self._zip_bytes > MOST_ZIP_MB * _MB:
            raise BadEntrant(f"It is too large: for zips, the limit is {MOST_ZIP_MB} MB.")
        if len(self._paths) > MOST_FILES:
            raise BadEntrant(f"It has too many files and folders: the limit is {MOST_FILES:,}.")


@contextmanager
def _errors_of(name: str) -> Iterator[None]:
    """Blame a failure on the student's file, unless the disk is full."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise BadEntrant(f"{quote(name)} cannot be unpacked: {error.strerror}.") from None
    except (*_DAMAGE, OverflowError):
        raise BadEntrant(f"{quote(name)} cannot be unpacked: it is damaged, or no zip.") from None


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name = info.filename
    if not info.flag_bits & _UTF_8:  # macOS and Linux write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = safe_parts(name, windows=os.name == "nt")
    if name.endswith(("/", "\\")):
        return Member(parts)
    if stat.S_ISLNK(info.external_attr >> 16):
        return Member(parts, is_link=True)
    return Member(parts, info.file_size, partial(_open_member, archive, info))


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise BadEntrant("Its zip is encrypted. Hand it in without a password.")
    # With the other methods, `zipfile` sets no bound on what one read expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadEntrant("Its zip has an unusual compression. Hand it in with the usual, Deflate.")
    return archive.open(info)


def _disk_member(path: Path, top: Path) -> Member:
    parts, status = path.relative_to(top).parts, path.lstat()
    if stat.S_ISREG(status.st_mode):
        return Member(parts, status.st_size, lambda: path.open("rb"))
    return Member(parts, is_link=stat.S_ISLNK(status.st_mode))


def without_junk(members: list[Member]) -> list[Member]:
    """Drop what systems and tools have left in a zip, and virtual environments."""
    members = [member for member in members if member.parts]
    venvs = {member.parts[:-1] for member in members if member.parts[-1] == "pyvenv.cfg"}

    def is_kept(member: Member) -> bool:
        parts = member.parts
        folders = parts if not (member.open or member.is_link) else parts[:-1]
        return not _is_junk_file(parts[-1]) and not any(
            is_ignored_folder(name, ["pyvenv.cfg"] * (parts[:level] in venvs))
            for level, name in enumerate(folders[:MOST_LEVELS])
        )

    return list(filter(is_kept, members))


def _is_junk_file(name: str) -> bool:
    """Return whether a system left a file. Other hidden files are kept, as a bot may read them."""
    return name.startswith(("._", ".DS_Store")) or (is_junk(name) and not name.startswith("."))
