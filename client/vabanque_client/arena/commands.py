"""These functions split an entrant's command line into words, and validate it before play."""

import codecs
import difflib
import itertools
import os
import re
import shlex
import sys
from pathlib import Path, PureWindowsPath

from vabanque_protocol.text import listing, quote

from .play.process.executables import find, is_bare_python, is_interpreter, is_python

PLACEHOLDERS = ("address", "room", "seat")
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".pl", ".rb", ".lua", ".sh", ".php", ".jar")
# Word processors put these in place of straight quotes and plain spaces.
_STRAIGHTENED = str.maketrans("“”‘’\u00a0", "\"\"'' ")
# A single quote opens only at a word's start, so that O'Brien is a name.
_WINDOWS_WORD = re.compile(r"""(?:'[^']*'(?:"'"'[^']*')*(?!\S)|(?!')(?:"[^"]*"|[^\s"])+)|(\S)""")
RUN_BY = {
    ".py": ["python"],
    ".sh": ["sh"],
    ".java": ["java"],
    ".jar": ["java", "-jar"],
    **{suffix: ["node"] for suffix in (".js", ".mjs", ".cjs")},
}
_WINDOWS_PROGRAMS = (".exe", ".bat", ".cmd", ".ps1")
_CLASSPATH_FLAGS = (" -cp", " -classpath", " --class-path")
_INLINE_CODE = ("-c", "-e", "-m", "--eval")
_PYTHON_FLAGS_WITH_VALUE = ("-W", "-X")


class BadEntrant(Exception):
    """An entrant was given wrongly. The message is written for the user."""


def normalized(line: str) -> str:
    return line.translate(_STRAIGHTENED).strip("\ufeff\u200b\x1a \t")


def split(line: str, windows: bool = os.name == "nt") -> list[str]:
    """Split a line as a shell would, but keep backslashes on Windows. Raises `ValueError`."""
    if not windows:
        return shlex.split(line)
    words = []
    for match in _WINDOWS_WORD.finditer(line):
        if match[1]:
            raise ValueError("No closing quotation")
        words.append(shlex.split(match[0])[0] if match[0][0] == "'" else match[0].replace('"', ""))
    return words


def join(words: list[str], windows: bool = os.name == "nt") -> str:
    """Quote and join words for this system's shell."""
    if not windows:
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"' for word in words)


def read_command(line: str, folder: Path | None = None) -> list[str]:
    """Parse a command to run in `folder`, and make its program's path absolute.

    Raises `BadEntrant` or `ValueError`.
    """
    line = re.sub(
        r"\{\s*(address|room|seat)\s*\}", lambda m: f"{{{m[1].lower()}}}", line, flags=re.I
    )
    here = folder.resolve() if folder else Path.cwd()
    program, *words = split(_for_this_system(line, here) if folder else line)
    if interpreter := _interpreter_of(program, here):
        program, words = interpreter[0], [*interpreter[1:], program, *words]
    for name in set(re.findall(r"\{(\w+)\}", line)) - set(PLACEHOLDERS):
        if difflib.get_close_matches(name.lower(), PLACEHOLDERS, cutoff=0.75):
            known = listing((f"{{{known}}}" for known in PLACEHOLDERS), "and")
            raise BadEntrant(f"The arena fills in {known}, not {{{name}}}.")
    found = _program(program, here)
    if is_python(Path(found)) and words and re.fullmatch(r"-3[\d.]*", words[0]):
        del words[0]  # by which Windows's `py` picks a version
    _check_script(program, words, here)
    return [found, *words]


def _for_this_system(line: str, here: Path) -> str:
    """Respell the paths of a command that may have been written on Windows."""

    def changed(match: re.Match[str]) -> str:
        word = match[0].strip('"')
        program = PureWindowsPath(word)
        if not match.start() and is_interpreter(Path(program.name)):
            is_windows = "\\" in word or program.suffix.lower() == ".exe" or not word.islower()
            if is_windows and not find(here / word):
                return program.name.lower().removesuffix(".exe")
        if line[: match.start()].rstrip().endswith(_CLASSPATH_FLAGS):
            paths = (_spelled_as_saved(path, here) or path for path in word.split(";"))
            respelled = os.pathsep.join(paths)
        else:
            respelled = (re.search(r"[.\\/]", word) and _spelled_as_saved(word, here)) or word
        return match[0] if respelled == word else f'"{respelled}"'

    return re.sub(r'"[^"]*"|[^\s"]+', changed, line)


def _spelled_as_saved(path: str, here: Path) -> str | None:
    """Return the relative path of what Windows would find, with either slash and in any case."""
    parts: list[str] = []
    for part in re.split(r"[\\/]", path):
        try:
            names = sorted(each.name for each in here.joinpath(*parts).iterdir())
        except OSError:
            return None
        names += [".", "..", "*", *([""] if parts else [])]
        same = [part] if part in names else [name for name in names if name.lower() == part.lower()]
        if not same:
            return None
        parts.append(same[0])
    return "/".join(parts)


def _interpreter_of(program: str, here: Path) -> list[str]:
    """Return the words that start a script which cannot start itself, or else none.

    From Windows or a zip it has no execute bit, and its first line may have a BOM or end in CRLF.
    """
    script = here / program
    if not os.path.isfile(script) or (Path(program).name == program and find(program)):  # noqa: PTH113
        return []
    with script.open("rb") as file:
        first = file.readline(256)
    line = os.fsdecode(first.removeprefix(codecs.BOM_UTF8)) if b"#!" in first[:5] else ""
    if not (words := line[2:].split()):
        return RUN_BY.get(script.suffix.lower(), [])
    if find(script) and find(words[0]) and first.startswith(b"#!") and b"\r" not in first:
        return []
    if words[0].endswith("/env"):
        words = [word for word in words[1:] if word != "-S"] or words
    name = PureWindowsPath(words[0]).name.removesuffix(".exe")
    return [words[0] if find(words[0]) else name, *words[1:]]


def _program(name: str, here: Path) -> str:
    path = here / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser can raise)
    is_bare = Path(name).name == name
    found = (is_bare and find(name)) or find(path)
    if found:
        return str(Path(found).absolute())
    if is_bare_python(name):
        return sys.executable
    if os.name != "nt" and name.lower().endswith(_WINDOWS_PROGRAMS):
        raise BadEntrant(f"{quote(name)} runs only on Windows. Start the bot's source instead.")
    lacks = "is no .exe" if os.name == "nt" else "is not marked as executable"
    hint = f" The file is there, but {lacks}." if path.is_file() else ""
    raise BadEntrant(f"There is no program {quote(name)} that can be run without a shell.{hint}")


def _check_script(program: str, words: list[str], here: Path) -> None:
    """Check that an interpreter's script exists. The script's own arguments are not checked."""
    # Python's script is the first word that belongs to no flag. Another's is known by its suffix.
    awaits_script = is_python(Path(program))
    for before, word in itertools.pairwise(["", *words]):
        is_code = word in _INLINE_CODE or (awaits_script and re.match(r"-[bBEIOPsSu]*[cm]", word))
        if is_code or "{" in word or os.path.isfile(here / word):  # noqa: PTH113
            return
        if word.startswith("-"):
            continue
        is_script = word.lower().endswith(SCRIPT_SUFFIXES)
        if awaits_script and before not in _PYTHON_FLAGS_WITH_VALUE:
            is_script, awaits_script = True, False
        if is_script and not os.path.exists(here / word):  # noqa: PTH110
            raise BadEntrant(f"There is no file {word} in {here}.")
