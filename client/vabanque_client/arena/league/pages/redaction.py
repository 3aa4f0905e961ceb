"""This module takes the teacher's paths and other students' names out of an entrant's output."""

import builtins
import keyword
import os
import re
import sys
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from vabanque_protocol import STRATEGIES

# Not in a division, a relative path or a closing tag, but after a compiler's flag.
_START = r"(?:(?<![\w./\\)\]}…~*<])|(?<=-[IL]))"
_PATH = re.compile(
    _START
    + r"""
    (?P<quoted>(?<=["']))?
    (?: (?:file:/*(?:[A-Za-z]:)? | [A-Za-z]: | ~ | \\\\[\w.$-]+) [\\/]+ | /(?![\s/]|["'][),]) )
    (?: [^\\/:"<>|\n]+ (?<!\s) (?<!\s['(]) [\\/]+ )+  # folders, whose names may have spaces
    (?(quoted) [^\\/"'\n]* | [^\s\\/:,"'()]* )
    """,
    re.VERBOSE,
)
_LIBRARY = re.compile(r".*/(\w+-packages/|lib/python[\d.]+t?/|(?=vabanque_(client|protocol)/))")
_FILE_NAME = re.compile(r".+\.[A-Za-z]\w{0,7}$")
_WORD = re.compile(r"[^\W_]+")
# A student's folder may well be called max or line. To hide such a word would spoil a traceback,
# and anyone could tell what it was.
_ERROR_WORDS = """
    Bot Error File Traceback action argument attribute bot call colour empty error file found hand
    house index init invalid java key last late legal line list main missing module most move name
    named never node private raised recent room seat self status step syntax turn value view zero
"""
_CODE_WORDS = {
    *dir(builtins),
    *keyword.kwlist,
    *sys.stdlib_module_names,
    *STRATEGIES,
    *_ERROR_WORDS.split(),
}


class PathRemover:
    """This class shortens every absolute path in a text, whichever machine or system wrote it."""

    def __init__(self, league: Path) -> None:
        # Where a path ends in a folder, only a known one can be told from the words after it.
        home = os.path.expanduser("~")  # noqa: PTH111 (Path.expanduser can raise)
        folders = [home, tempfile.gettempdir(), sys.prefix, sys.base_prefix]
        paths = [league.absolute(), Path.cwd(), *map(Path, folders)]
        known = {str(each) for path in paths for each in (path, path.resolve()) if each.name}
        self._known = re.compile(rf"{_START}{_any_of(known)}(?![\w-])")

    def __call__(self, text: str, own_files: Collection[str]) -> str:
        """Return the text, in which the entrant's own files have their paths from its folder."""
        text = self._known.sub("/…/…", text)  # which is still a path, and so gets shortened
        return _PATH.sub(lambda path: _shortened(path[0], own_files), text)


def _shortened(path: str, own_files: Collection[str]) -> str:
    whole = re.sub(r"[\\/]+", "/", path.rstrip("."))
    parts, stop = whole.split("/"), path[len(path.rstrip(".")) :]
    if library := _LIBRARY.match(whole):
        return f"…/{whole[library.end() :]}{stop}"
    for ending in ("/".join(parts[start:]) for start in range(len(parts))):
        if ending in own_files:
            return ending + stop
    return (f"…/{parts[-1]}" if _FILE_NAME.match(parts[-1]) else "…") + stop


class NameRemover:
    """This class replaces the names and ids of a class, at a cost that does not grow with it."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_word: dict[str, list[str]] = {}
        for name in set(names) - _CODE_WORDS:
            # A shorter one could as well be a variable, or a line's number.
            if len(name) >= (5 if name.isdigit() else 3 if name.isascii() else 2):
                longest = max(_WORD.findall(name), key=len, default="")
                self._by_word.setdefault(longest, []).append(name)

    def __call__(self, text: str, own: Collection[str]) -> str:
        """Return the text without any name but the reader's `own`."""
        found = [name for word in set(_WORD.findall(text)) for name in self._by_word.get(word, ())]
        if not found:
            return text
        pattern = rf"(?<![^\W_]){_any_of(found)}(?![^\W_])"
        return re.sub(pattern, lambda name: name[0] if name[0] in own else "[a student]", text)


def _any_of(texts: Iterable[str]) -> str:
    """Return a pattern that matches the longest of these texts that it can."""
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})"
