"""This module parses the entrants on the command line, and validates them before play."""

# Unlike those of `Path`, the tests in `os.path` never raise, whatever was typed.
# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH207

import difflib
import glob
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from os.path import abspath, exists, expanduser, isdir, isfile
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from vabanque_protocol import STRATEGIES
from vabanque_protocol.text import fold, listing, printable, quote, tidy

from ..bots import loading
from ..bots.strategies import strategies_of
from .commands import BadEntrant, read_command
from .course.submissions import inner_submissions, is_junk, is_submission, read_submission
from .entrant_lists import MOST_ENTRANTS, TOO_MANY, parse_list, read_text
from .play.job import Entrant
from .play.process.executables import find

_PROBLEMS_SHOWN = 20
_FORMS = (
    f"{', '.join(STRATEGIES)}, a folder, FILE.py:CLASS, "
    "or LABEL=COMMAND {address} {room} {seat}"
)


class _Spec(NamedTuple):
    """A spec is an entrant as it was typed, before it is resolved."""

    label: str
    what: str
    where: str = ""  # the prefix for error messages: a file and line

    @property
    def is_path(self) -> bool:
        return not self.label and fold(self.what) not in STRATEGIES and exists(self.path)

    @property
    def path(self) -> Path:
        return Path(expanduser(self.what))


def read_entrants(
    arguments: Sequence[str], note: Callable[[str], None] = print, outputs: Sequence[Path] = ()
) -> list[Entrant]:
    """Resolve the arguments to entrants with unique labels. Raises `BadEntrant`.

    The arena's own `outputs` are skipped. `note` is called with a message for other skipped files.
    """
    specs = list(_without_loose_files(list(_specs(arguments)), note, outputs))
    if len(specs) > MOST_ENTRANTS:
        raise BadEntrant(TOO_MANY)
    parents = Counter(spec.path.parent for spec in specs if spec.is_path)
    found = [_resolved(spec, alone=parents[spec.path.parent] == 1) for spec in specs]
    if problems := [problem for problem in found if isinstance(problem, str)]:
        raise BadEntrant("\n".join(problems[:_PROBLEMS_SHOWN]))
    entrants = [entrant for entrant in found if isinstance(entrant, Entrant)]
    return _with_unique_labels(entrants, typed=[bool(spec.label) for spec in specs])


def check_strategies(entrants: Sequence[Entrant], game: str) -> None:
    """Raise `BadEntrant` for a strategy that this game lacks, so that no stand-in is ranked."""
    known = strategies_of(game)
    for entrant in entrants:
        if entrant.strategy and entrant.strategy not in known:
            raise BadEntrant(
                f"{game} has no strategy {entrant.strategy}. It has {listing(known, 'and')}."
            )


def _with_unique_labels(entrants: list[Entrant], typed: list[bool]) -> list[Entrant]:
    """Number duplicate labels. The first entrant that was typed with a label keeps it."""
    owners: dict[str, int] = {}
    for index in sorted(range(len(entrants)), key=lambda index: not typed[index]):
        owners.setdefault(entrants[index].label, index)
    for index, entrant in enumerate(entrants):
        labels = itertools.chain(
            [entrant.label], (f"{entrant.label} {number}" for number in itertools.count(2))
        )
        label = next(label for label in labels if owners.setdefault(label, index) == index)
        entrants[index] = evolve(entrant, label=label)
    return entrants


def _specs(arguments: Sequence[str]) -> Iterator[_Spec]:
    for argument in arguments:
        file = expanduser(argument[1:])
        # A label or a folder's name may begin with @ too.
        is_list = isfile(file) or not ("=" in argument or exists(argument))
        if not (argument.startswith("@") and is_list):
            yield from _expanded(_parsed(argument))
            continue
        for line, label, text in parse_list(read_text(Path(file)), _is_entrant):
            spec = _Spec(label, text) if label else _parsed(text)
            yield from _expanded(spec._replace(where=f"{argument[1:]}, line {line}: "))


def _parsed(text: str) -> _Spec:
    if exists(expanduser(text)):
        return _Spec("", text)
    text = text.strip()
    cut = text.find("=", 1)  # from the second character, so that a label may begin with =
    own = loading.split(text)
    if cut < 0 or exists(text) or (own and isfile(own[0])) or _matches(text):
        return _Spec("", text)
    return _Spec(text[:cut].strip(), text[cut + 1 :].strip())


def _expanded(spec: _Spec) -> list[_Spec]:
    """Expand a `*`, which no shell has done on Windows or in a list."""
    matches = [] if spec.label or exists(spec.path) else _matches(spec.what)
    return [spec._replace(what=match) for match in matches] or [spec]


def _matches(pattern: str) -> list[str]:
    if "*" not in pattern or "\0" in pattern:
        return []
    return sorted(glob.glob(expanduser(pattern).replace("[", "[[]")))


def _without_loose_files(
    specs: list[_Spec], note: Callable[[str], None], outputs: Sequence[Path]
) -> Iterator[_Spec]:
    """Drop the stray files that a `*` matches beside the submission folders."""
    paths = {Path(abspath(spec.path)) for spec in specs if not spec.label}
    classes = {path.parent for path in paths if isdir(path)}
    # In the current folder, a file is likelier a list without its @, unless all was named.
    if not paths.issuperset(Path(abspath(name)) for name in _matches("*")):
        classes.discard(Path.cwd())
    ours = {Path(abspath(path)) for path in outputs}
    for spec in specs:
        path = Path(abspath(spec.path)) if spec.is_path else None
        if path and (is_junk(path.name) or path in ours) and not is_submission(path):
            continue
        if path and path.parent in classes and not isdir(path):
            is_archive = path.suffix.lower() in (".zip", ".gz", ".tgz", ".tar", ".7z", ".rar")
            advice = " If it is a submission, unpack it." if is_archive else ""
            note(printable(f"Skipped {spec.what}, which is not a folder.{advice}"))
        else:
            yield spec


def _is_entrant(text: str) -> bool:
    return bool(text) and all(isinstance(_resolved(s), Entrant) for s in _expanded(_parsed(text)))


def _resolved(spec: _Spec, alone: bool = False) -> Entrant | str:
    """Return the entrant, or an error message. `alone` means that no sibling path was named."""
    try:
        if alone and spec.is_path and not is_submission(spec.path) and inner_submissions(spec.path):
            raise BadEntrant(f"For the submissions in it, give {spec.path / '*'}")
        return _entrant(spec)
    except (BadEntrant, ValueError, OSError, RuntimeError) as error:
        typed = "=".join(filter(None, [spec.label, spec.what]))
        return printable(f"{spec.where}{quote(typed)} cannot play. {error}")


def _entrant(spec: _Spec) -> Entrant:
    label, what = printable(tidy(spec.label)), spec.what
    if not what:
        raise BadEntrant(f"It names no bot. An entrant is {_FORMS}.")
    if fold(what) in STRATEGIES:
        return Entrant(label or fold(what), fold(what))
    if isdir(spec.path) and (is_submission(spec.path) or not (label and find(what))):
        name = printable(tidy(Path(abspath(spec.path)).name)) or "?"
        return read_submission(label or name, spec.path)
    if own := loading.split(what):
        if not isfile(own[0]):
            raise BadEntrant(f"There is no file {own[0].absolute()}.")
        return Entrant.of_class(label or printable(what), own[0], own[1] or None)
    is_python = what.lower().endswith(".py") and (" " not in what or isfile(spec.path))
    if is_python and not find(what):
        raise BadEntrant(f"Name the bot's class too: {what}:MyBot")
    if not label and "{" in what:
        raise BadEntrant("Put LABEL= before the command.")
    is_word = not any(mark in what for mark in " \t'\"")
    if not label or (is_word and not isfile(spec.path) and not find(what)):
        raise BadEntrant(_hint(spec))
    return Entrant.of_command(label, read_command(what))


def _hint(spec: _Spec) -> str:
    if isfile(spec.path):
        return f"It is a file, not a folder. For a list of entrants, give @{spec.what}"
    if "*" in spec.what:
        return "No folder matches it."
    beside = [name for name in _matches(str(spec.path.parent / "*")) if isdir(name)]
    strategies = STRATEGIES if spec.path.name == spec.what else ()
    known = {fold(Path(name).name): name for name in [*beside, *strategies]}
    if near := difflib.get_close_matches(fold(spec.path.name), known, n=1):
        return f"Did you mean {known[near[0]]}?"
    table = " A table needs the headings Name and Bot." if spec.where else ""
    return f"There is no such folder and no program. An entrant is {_FORMS}.{table}"
