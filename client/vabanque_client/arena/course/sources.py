"""This module reads a submission's source code without running it, to find the bot in it."""

import hashlib
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .names import BOT_FILE, COMMAND_FILE, SOURCE_SUFFIXES, is_ignored_folder, is_junk, is_zip
from .unpacking import MOST_FILES

_READ_BYTES, _TOTAL_BYTES = 1024 * 1024, 8 * 1024 * 1024  # of one file, and of all
_COMMAND_FILES = (COMMAND_FILE, f"{COMMAND_FILE}.txt")  # Windows hides the second suffix
_SPARE = re.compile(
    r"(?i)(^|/)((tests?|old|backups?|examples?)/|test_|conftest)|(^|/|_)tests?\.py$"
)
_MOVE = re.compile(r"(?m)^[ \t]+def move\(\s*self\s*,\s*(\w+)")
_CLASS = re.compile(r"(?m)^class (\w+)(?:\(([^()\n]*)\))?")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) ([^(\n]*(?:\([^()]*\))?)")


class Sources:
    """This class holds the files of one submission, and caches the text of those that it reads."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files = list(files)
        self.zips = [file for file in self.files if is_zip(file.name)]
        self._texts: dict[Path, str] = {}
        self._budget = _TOTAL_BYTES

    @classmethod
    def of_folder(cls, folder: Path) -> "Sources":
        return cls(itertools.islice(_walk(folder), MOST_FILES))

    def text(self, file: Path) -> str:
        """Return a file's start, well enough to search it for ASCII in any encoding."""
        if file not in self._texts:
            try:
                with file.open("rb") as source:
                    data = source.read(min(_READ_BYTES, self._budget))
            except OSError:
                data = b""
            self._budget -= len(data)
            text = data.decode(errors="replace").replace("\0", "").lstrip("\ufeff\ufffd")
            self._texts[file] = re.sub(r"\r\n?", "\n", text)
        return self._texts[file]

    def names_in(self, files: Iterable[Path]) -> set[str]:
        """Return the file and folder names that these files may refer to, by path or by import."""
        names = set()
        for text in map(self.text, files):
            names.update(re.findall(r"""(?<=["'/\\])[^"'/\\\n]+""", text))
            for module in re.findall(r"\w+", " ".join(_IMPORT.findall(text))):
                names.update((module, f"{module}.py"))
        return names

    def reached_from(self, entries: Sequence[Path]) -> list[Path]:
        """Return these files and all that they import or name, and so on. Tests are thus left."""
        waiting, first = defaultdict(list), set(entries)
        for file in self.files:
            if file not in first:
                waiting[_import_name(file)].append(file)
        reached = list(entries)
        for file in reached:  # it grows meanwhile
            if is_source(file):
                for name in sorted(self.names_in([file]) & waiting.keys()):
                    reached += waiting.pop(name)
        return reached

    def bots(self, folder: Path) -> tuple[list[Path], list[Path]]:
        """Return the files that are likeliest to start the bot, and the others that could.

        Several of the likeliest mean that it is ambiguous.
        """
        classes = self._bot_classes()
        found = [file for file in self.files if _has_usual_name(file) or file in classes]
        # A bot in tests/ or old/ counts only if there is no other, and it has the usual name.
        current = [file for file in found if not _SPARE.search(file.relative_to(folder).as_posix())]
        found = current or list(filter(_has_usual_name, found))
        modules = set(map(_import_name, classes))
        usual = _outermost([file for file in found if self._is_usual_bot(file, modules)])
        # One of another name competes from further up, as in my_bot.py and starter/bot.py.
        above = {parent for file in usual for parent in file.parent.parents}
        others = self._without_helpers([file for file in found if file in classes])
        rivals = [file for file in others if not usual or file.parent in above]
        distinct: dict[str, Path] = {}
        for file in [*usual, *rivals] or found:
            distinct.setdefault(digest(file), file)
        best = list(distinct.values())
        used = set(self.reached_from(best))
        return best, [file for file in found if file not in used]

    def _bot_classes(self) -> set[Path]:
        """Return the Python files that define a class with `move`, or a subclass of one."""
        python = [file for file in self.files if file.suffix.lower() == ".py"]
        found = {file for file in python if _MOVE.search(self.text(file))}
        bases = {"HouseBot", *(name for file in found for name in self._classes(file))}
        return found | {file for file in python if bases & self._bases(file)}

    def _is_usual_bot(self, file: Path, modules: set[str]) -> bool:
        """Return whether a file is a command, or a bot.py with a class or one of these imports."""
        if file.name.lower() != BOT_FILE:
            return is_command(file)
        return bool(self._classes(file) or self.names_in([file]) & modules)

    def _without_helpers(self, files: list[Path]) -> list[Path]:
        """Drop the files of base classes, and those whose `move` takes something else."""
        bases = {base for file in files for base in self._bases(file) - self._classes(file)}
        files = [file for file in files if not bases & self._classes(file)] or files
        moves = {file: _MOVE.findall(self.text(file)) or ["turn"] for file in files}
        return [file for file in files if "turn" in moves[file]] or files

    def _classes(self, file: Path) -> set[str]:
        return {name for name, _ in _CLASS.findall(self.text(file))}

    def _bases(self, file: Path) -> set[str]:
        return set(re.findall(r"\w+", " ".join(b for _, b in _CLASS.findall(self.text(file)))))


def is_command(file: Path) -> bool:
    return file.name.lower() in _COMMAND_FILES


def is_source(file: Path) -> bool:
    return file.suffix.lower() in SOURCE_SUFFIXES


def digest(file: Path) -> str:
    """Hash a file. In source code, blank lines, spaces at a line's end and its form don't count."""
    try:
        with file.open("rb") as source:
            if not is_source(file) or file.stat().st_size > _READ_BYTES:
                # What a command starts depends on its folder.
                place = os.fsencode(file.parent) if is_command(file) else b""
                return hashlib.file_digest(source, lambda: hashlib.sha256(place)).hexdigest()
            lines = source.read().removeprefix(b"\xef\xbb\xbf").splitlines()
    except OSError:
        return str(file)
    return hashlib.sha256(b"\n".join(filter(None, map(bytes.rstrip, lines)))).hexdigest()


def _import_name(file: Path) -> str:
    return file.parent.name if file.name == "__init__.py" else file.name


def _has_usual_name(file: Path) -> bool:
    return is_command(file) or file.name.lower() == BOT_FILE


def _outermost(files: list[Path]) -> list[Path]:
    """Drop the files that lie below another's folder, and each bot.py beside a command."""
    places = {file.parent for file in files}
    files = [file for file in files if places.isdisjoint(file.parent.parents)]
    commands = {file.parent for file in files if is_command(file)}
    return [file for file in files if is_command(file) or file.parent not in commands]


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not is_ignored_folder(name, files) and name != "node_modules"
        )
        paths = (Path(parent, name) for name in sorted(files) if not is_junk(name))
        yield from filter(os.path.isfile, paths)  # reading a pipe would never end
