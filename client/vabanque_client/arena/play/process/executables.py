"""This module finds executables, and tells installed interpreters from an entrant's own files."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

_PYTHON = re.compile(r"(python|pypy)[\d.]*(\.exe)?", re.IGNORECASE)
_OTHER = re.compile(r"(node|deno|bun|java|ruby|perl|php|lua|julia)[\d.]*(\.exe)?", re.IGNORECASE)
_MODULE_FLAG = re.compile(r"(-[WX] \S+ |-\S+ )*-[bBEIOPsSu]*m")
# How to ask an interpreter for its path: its flags, a pattern for the answer, and what to append.
_WHERE_ARE_YOU = {
    "python": (["-I", "-c", "import sys; print(sys.executable)"], r"^(/.*)", ""),
    "node": (["-p", "process.execPath"], r"^(/.*)", ""),
    "java": (["-XshowSettings:properties", "-version"], r"java\.home = (.*)", "/bin/java"),
}
_WINDOWS_SUFFIXES = (".com", ".exe", ".bat", ".cmd")


def is_python(program: Path) -> bool:
    return bool(_PYTHON.fullmatch(program.name))


def is_interpreter(program: Path) -> bool:
    return is_python(program) or bool(_OTHER.fullmatch(program.name))


def runs_module(command: Sequence[str]) -> bool:
    """Return whether a command has the form `python -m NAME`."""
    match command:
        case [program, *words] if is_python(Path(program)) or is_bare_python(Path(program).name):
            return bool(_MODULE_FLAG.match(" ".join(words)))
    return False


def is_bare_python(name: str) -> bool:
    """Return whether a name means any Python. Few systems have all of these names."""
    return name.lower().removesuffix(".exe") in ("py", "python", "python3")


def find(program: str | Path) -> str | None:
    """Return the path of an executable that runs without a shell, given a name or a path."""
    if sys.platform != "win32":
        return shutil.which(program)
    # `which` would also give scripts, such as bot.py, and look in the current folder first.
    name = os.fspath(program)
    is_bare = Path(name).name == name
    folders = os.get_exec_path() if is_bare else [""]
    if is_bare_python(name):  # there, one that is not installed opens the Microsoft Store
        folders = [folder for folder in folders if Path(folder).name != "WindowsApps"]
    suffixes = [""] if name.lower().endswith(_WINDOWS_SUFFIXES) else _WINDOWS_SUFFIXES
    paths = (str(Path(folder, name + suffix)) for folder in folders for suffix in suffixes)
    return next(filter(os.path.isfile, paths), None)


def is_installed(program: Path, folder: Path | None) -> bool:
    """Return whether a program is on the PATH, or is a known interpreter in its usual place.

    A sandbox mounts such a program, so the author of a `folder` must not be able to plant one.
    """
    if not program.is_absolute() or (folder and program.is_relative_to(folder)):
        return False
    if _is_on_path(program) or program.parent == Path(sys.executable).parent:
        return True
    place = Path(os.path.realpath(program.parent))
    if folder and (place != program.parent or place.is_relative_to(folder.parent)):
        return False
    return is_interpreter(program) and program.parent.name in ("bin", "Scripts")


def local_equivalent(program: str) -> str | None:
    """Return this machine's equivalent of a program that is installed on another."""
    if Path(program).is_file():
        return program
    name = re.split(r"[/\\]", program)[-1].removesuffix(".exe")
    return sys.executable if is_python(Path(name)) else find(name)


@cache
def real_interpreter(program: str) -> str:
    """Return the Python, Java or Node behind a version manager's shim, or else the program itself.

    Java and Node are also traced through links. A virtual environment's Python must stay one.
    """
    path = Path(program)
    name = "python" if is_python(path) else path.name
    if name not in _WHERE_ARE_YOU or not path.is_absolute():
        return program
    real = Path(os.path.realpath(path))
    with suppress(OSError, subprocess.SubprocessError), real.open("rb") as file:
        # A shim is a script, or a link to the manager's own program.
        if _is_on_path(path) and (not is_interpreter(real) or file.read(2) == b"#!"):
            flags, pattern, rest = _WHERE_ARE_YOU[name]
            answer = subprocess.check_output(
                [program, *flags], stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, timeout=30
            )
            if found := re.search(pattern, os.fsdecode(answer), re.MULTILINE):
                return found[1] + rest
    return program if name == "python" else str(real)


def _is_on_path(program: Path) -> bool:
    return program.is_absolute() and program.parent in map(Path, os.get_exec_path())
