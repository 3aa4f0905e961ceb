"""This module finds the cause of a fault in an entrant's output: Python's, Java's or Node's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

STOPPED = "It was stopped here"  # how the stack of a hung entrant begins

_KIND_CHARACTERS = 300
_MARK = re.compile(r"^\[(?:start|end|step \d+)(?:, stderr)?\] ?")
_OUR_LINES = ("Fault: ", "[output is left out")
_PYTHON_FRAME = re.compile(r'[ |]+File "(?P<file>.*)", line (?P<line>\d+)')
_AT_FRAME = re.compile(
    r" +at (?:[^(]*\()?(?P<file>.*?)"
    r"(?::(?P<line>\d+)(?::\d+)?|Native Method|Unknown Source|<anonymous>)\)?(?: \{)?$"
)
# Node heads an error with its place, and javac begins each message with one.
_SOURCE = re.compile(r"(?P<file>\S.*\.(?:[cm]?[jt]s|java)):(?P<line>\d+)(?:$|: (?P<error>error.*))")
_LIBRARY = re.compile(
    r"File \"<|[/\\](\w+-packages|[Ll]ib[/\\]python[\d.]+|Lib|vabanque_client|node_modules)[/\\]"
    r"|[( ]node:|at (java|jdk)\."
)
_PYTHON_HEADING = re.compile(rf"[ +|]*((Exception Group )?Traceback \(most recent|{STOPPED})")
_CHAINED = ("During handling of the above", "The above exception was")
_FATAL = re.compile(r"Fatal Python error: |FATAL ERROR: |Error: Could not find or load main")
_THROWN = re.compile(
    r'(?:Exception in thread ".*?" |Caused by: )(.*)|([\w.$]*(?:Error|Exception)\b.*)'
)
_MUTE_EXIT = re.compile(r"SystemExit(: (-?\d+|None))?")  # what it printed before says why
_FOOTER = re.compile(r"\s|$|The turn: |Node\.js v|\(Use `node |[]}]$")


class Crash(NamedTuple):
    """A crash is what an entrant's output says of its fault."""

    cause: str  # one line, such as "KeyError: 'red'"
    place: str  # the author's innermost line, such as "bot.py, line 12", or else empty
    traceback: str  # from where the error begins; with no traceback, all the output

    @property
    def kind(self) -> tuple[str, str]:
        """Return a key that one bug keeps from game to game, whatever values its message has."""
        if self.place:
            return self.cause.partition(":")[0], self.place
        return re.sub(r"\{.*\}|\[.*\]|-?\d+", "", self.cause[:_KIND_CHARACTERS]), ""


def crash_in(output: str) -> Crash | None:
    """Return the last error in a seat's error output or log, or None if it printed nothing."""
    lines = [_MARK.sub("", line) for line in output.splitlines() if not line.startswith(_OUR_LINES)]
    crash = traceback_in(lines)
    if crash and not _MUTE_EXIT.fullmatch(crash.cause):
        return crash
    before = lines[: -len(crash.traceback.split("\n"))] if crash else lines
    cause = _last_words(before)
    return Crash(cause, crash.place if crash else "", "\n".join(lines)) if cause else crash


def traceback_in(lines: Sequence[str]) -> Crash | None:
    """Return the last traceback, compiler's error or fatal error in these lines."""
    if fatal := _where(_FATAL, lines):
        rest = lines[fatal[-1] :]
        return Crash(rest[0], _place(rest), "\n".join(rest))
    python, others = _where(_PYTHON_FRAME, lines), _where(_AT_FRAME, lines)
    if python and python[-1:] > others[-1:]:
        return _python(lines, python[-1])
    return _java_or_node(lines, others[-1]) if others else _without_frames(lines)


def _python(lines: Sequence[str], last: int) -> Crash:
    """Read a traceback whose innermost frame is its last, and whose error follows that."""
    headings = _where(_PYTHON_HEADING, lines[:last])
    if headings and not all(line.startswith((" ", "[")) for line in lines[headings[-1] + 1 : last]):
        headings = []  # that one has ended, and a `SyntaxError` has no heading
    start = own = headings.pop() if headings else _where(_PYTHON_FRAME, lines)[0]
    while headings and (lines[start][0] == " " or lines[start - 2].startswith(_CHAINED)):
        start = headings.pop()
    # An error is indented less than its frames, in an exception group too.
    margin = lines[last].index("File") - 2
    error = next((line[margin:] for line in lines[last:] if line[margin : margin + 1].strip()), "")
    cause = STOPPED if lines[own].startswith(STOPPED) else error
    return Crash(cause, _place(lines[own : last + 1][::-1]), "\n".join(lines[start:]))


def _java_or_node(lines: Sequence[str], last: int) -> Crash:
    """Read a traceback whose error stands above its frames. Java's root cause comes last."""
    first = last
    while first and lines[first].startswith((" ", "[")):
        first -= 1
    # A message may have several lines.
    above = range(first, max(-1, first - 12), -1)
    is_stopped = lines[first].startswith(STOPPED)
    start = own = (
        first if is_stopped else next((n for n in above if _THROWN.match(lines[n])), first)
    )
    while start and lines[start].startswith(("Caused by: ", " ", "[")):
        start -= 1
    near = max(0, start - 5)
    start = near + next(iter(_where(_SOURCE, lines[near:start])), start - near)
    thrown = _THROWN.match(lines[own])
    cause = STOPPED if is_stopped else (thrown[1] or thrown[2] or "") if thrown else lines[own]
    return Crash(cause, _place([*lines[own:], *lines[start:own]]), "\n".join(lines[start:]))


def _without_frames(lines: Sequence[str]) -> Crash | None:
    """Read javac's first error, or what Node prints when the thing thrown is no `Error`."""
    for index, line in enumerate(lines):
        if source := _SOURCE.match(line):
            rest = lines[index:]
            return Crash(source["error"] or _last_words(rest), _place(rest), "\n".join(rest))
    return None


def _last_words(lines: Sequence[str]) -> str:
    said = [line for line in lines if not _FOOTER.match(line)] or [" ".join(lines[-1:])]
    return said[-1].strip()


def _place(lines: Sequence[str]) -> str:
    """Return the first place in these lines that is in the author's own files."""
    for line in lines:
        frame = _PYTHON_FRAME.match(line) or _AT_FRAME.match(line) or _SOURCE.match(line)
        if frame and frame["line"] and not _LIBRARY.search(line):
            name = re.split(r"[/\\]", frame["file"])[-1]
            return f"{name}, line {frame['line']}"
    return ""


def _where(pattern: re.Pattern[str], lines: Sequence[str]) -> list[int]:
    return [index for index, line in enumerate(lines) if pattern.match(line)]
