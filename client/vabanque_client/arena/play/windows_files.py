"""This module explains a crash that comes from how Windows saves, names or finds a file."""

import codecs
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .crashes import crash_in
from .job import Entrant

_MOST_FILES, _READ_BYTES = 500, 256 * 1024
_NOT_THE_AUTHORS = ("node_modules", "site-packages", "__pycache__")
_SOURCES = (".py", ".js", ".mjs", ".cjs", ".json", ".java", ".class", ".jar", ".sh")
_SHELL_SCRIPT = re.compile(rb"\A(\xef\xbb\xbf)?#!.*\b(ba|da|k|z)?sh\b")
# What Python, Node and Java say of a file that they do not find, and its name.
_MISSING = re.compile(
    r"(?:No module named|No such file or directory:|Cannot find module|directory, \w+) '(.+?)'"
    r"|(?:NoSuchFileException:|FileNotFoundException:|load main class) (.+?)(?: \(No such|$)",
    re.MULTILINE,
)
_UNDECODABLE = re.compile(r"'utf-8' codec|Non-UTF-8 code|unmappable character")
_WINDOWS_MODULE = re.compile(r"No module named '(msvcrt|winreg|winsound|win32\w+)'")


def explanation(entrant: Entrant, output: str) -> str:
    """Return a clause that names the cause of a failure with this error output, or else ""."""
    crash = crash_in(output)
    said = crash.traceback if crash else ""
    if module := _WINDOWS_MODULE.search(said):
        return f"the module {module[1]} exists only on Windows"
    files = dict(islice(_own_files(entrant), _MOST_FILES))
    for name, path in files.items():
        is_started = path == entrant.file or any(Path(w).name == path.name for w in entrant.command)
        if flaw := _flaw(path, said, is_started):
            return f"{name} {flaw}"
    for match in _MISSING.finditer(said) if os.name != "nt" else ():
        if real := _spelled_otherwise(match[1] or match[2], list(files)):
            return f"the file is named {real}, and here a path needs / and the exact case"
    return ""


def _flaw(path: Path, said: str, is_started: bool) -> str:
    """Return what is wrong with a file, if the error that was `said` can come from that."""
    suffix, is_named = path.suffix.lower(), path.name in said
    # Python does not say which module it could not read.
    is_read = is_named or is_started or (suffix == ".py" and "null bytes" in said)
    if not (is_read or suffix in _SOURCES):
        return ""
    try:
        with path.open("rb") as file:
            data = file.read(_READ_BYTES)
    except OSError:
        return ""
    if is_started and data.startswith(b"MZ") and os.name != "nt":
        return "is a program for Windows: hand in its source, or build it for this system"
    if is_started and suffix == ".java" != path.suffix:
        return "must end in .java, in lower case"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and is_read:
        return "is saved as UTF-16: save it as UTF-8"
    if is_read and (suffix == ".sh" or _SHELL_SCRIPT.match(data)):
        if b"\r\n" in data:
            return "has Windows line endings (CRLF), which a shell cannot read: save it with LF"
        if data.startswith(codecs.BOM_UTF8) and is_named:
            return "begins with a byte order mark (BOM): save it as UTF-8 without one"
    if data.startswith(codecs.BOM_UTF8) and suffix != ".py" and re.search(r"\ufeff|\\ufeff", said):
        return "begins with a byte order mark (BOM): save it as UTF-8 without one"
    is_to_blame = is_named and _UNDECODABLE.search(said) and suffix in _SOURCES
    if is_to_blame and "\ufffd" in data.decode(errors="replace")[:-1]:
        return "is not UTF-8, but perhaps Windows-1252 (ANSI): save it as UTF-8"
    return ""


def _spelled_otherwise(wanted: str, names: list[str]) -> str | None:
    """Return the file that Windows would find by a path or a module's name, unlike this system."""
    path = "/" + re.sub(r"[/\\]+", "/", wanted).removeprefix("./").lstrip("/")
    spellings = [path, *(each + end for each in (path, path.replace(".", "/")) for end in _SOURCES)]
    for name in names:
        for spelling in spellings:
            is_exact = spelling.endswith(f"/{name}") and "\\" not in wanted
            if spelling.lower().endswith(f"/{name.lower()}") and not is_exact:
                return name
    return None


def _own_files(entrant: Entrant) -> Iterator[tuple[str, Path]]:
    """Yield the entrant's plain files with their names, from the top. No link is followed."""
    if not entrant.folder:
        yield from ((path.name, path) for path in entrant.files if path.is_file())
        return
    for folder, inner, names in os.walk(entrant.folder):
        inner[:] = sorted(name for name in inner if name[0] != "." and name not in _NOT_THE_AUTHORS)
        for path in (Path(folder, name) for name in sorted(names)):
            if os.path.isfile(path) and not os.path.islink(path):  # noqa: PTH113, PTH114 (no raise)
                yield path.relative_to(entrant.folder).as_posix(), path
