"""This module parses the entrants on the command line, and validates them before play."""

# Unlike those of `Path`, the tests in `os.path` never raise, whatever was typed.
# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH207

import difflib
import glob
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from os.path import abspath, exists, expanduser, isdir, isfile
from pathlib import Path
from typing import NamedTuple

from vabanque_protocol import STRATEGIES
from vabanque_protocol.text import fold, listing, printable, quote

from ..bots import loading
from ..bots.strategies import strategies_of
from .commands import BadEntrant, read_command
from .course.downloads import class_folder, read_uploads, read_zip, stem_of
from .course.inspection import inspected
from .course.labels import with_labels
from .course.names import (
    BOT_FILE,
    display_name,
    is_download,
    is_junk,
    is_work,
    is_zip,
    parse_upload,
)
from .course.submissions import (
    is_program,
    is_submission,
    names_in,
    read_folder,
    read_members,
    read_program,
    refused,
)
from .course.unpacking import members_of
from .entrant_lists import MOST_ENTRANTS, TOO_MANY, parse_list, read_text
from .play.job import Entrant
from .play.process.executables import find
from .work import Work

_PROBLEMS_SHOWN = 20
_FORMS = (
    f"{', '.join(STRATEGIES)}, a folder, FILE.zip, FILE.py, FILE.py:CLASS, "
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
    arguments: Sequence[str],
    note: Callable[[str], None] = print,
    outputs: Sequence[Path] = (),
    scratch: Path = Path(".unpacked"),
) -> list[Entrant]:
    """Resolve the arguments to entrants with unique labels. Raises `BadEntrant` and `OSError`.

    The arena's own `outputs` are skipped. `note` is called with a message for other skipped files.
    Downloads and zips are unpacked into `scratch`, which must last as long as their entrants play.
    """
    specs = _with_classes_opened(list(_specs(arguments)))
    uploads = _uploads(specs)
    specs = list(_without_loose_files(specs, uploads, note, outputs))
    if len(specs) - len(uploads) > MOST_ENTRANTS:
        raise BadEntrant(TOO_MANY)
    parents = Counter(spec.path.parent for spec in specs if spec.is_path)
    found, problems = [], []
    for spec in specs:
        if spec in uploads:  # a download enters where its first file was named
            found += [(each, False) for each in read_uploads(uploads[spec], scratch)]
            continue
        try:
            entrants = _entrants(spec, scratch, note, alone=parents[spec.path.parent] == 1)
        except (BadEntrant, ValueError, OSError, RuntimeError) as error:
            typed = "=".join(filter(None, [spec.label, spec.what]))
            problems.append(printable(f"{spec.where}{quote(typed)} cannot play. {error}"))
        else:
            found += [(entrant, bool(spec.label)) for entrant in entrants]
    if problems:
        raise BadEntrant("\n".join(problems[:_PROBLEMS_SHOWN]))
    return _labelled(found)


def check_strategies(entrants: Sequence[Entrant], game: str) -> None:
    """Raise `BadEntrant` for a strategy that this game lacks, so that no stand-in is ranked."""
    known = strategies_of(game)
    for entrant in entrants:
        if entrant.strategy and entrant.strategy not in known:
            raise BadEntrant(
                f"{game} has no strategy {entrant.strategy}. It has {listing(known, 'and')}."
            )


def _labelled(found: Sequence[tuple[Entrant, bool]]) -> list[Entrant]:
    """Make the labels unique, given each entrant and whether its label was typed."""
    keys = [entrant.work and entrant.work.key for entrant, _ in found]
    last = {key: index for index, key in enumerate(keys)}
    # A student who is in two downloads enters once, with the work in the later one.
    kept = [found[index] for index, key in enumerate(keys) if not key or last[key] == index]
    if len(kept) > MOST_ENTRANTS:
        raise BadEntrant(TOO_MANY)
    return with_labels([entrant for entrant, _ in kept], [is_typed for _, is_typed in kept])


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


def _with_classes_opened(specs: list[_Spec]) -> list[_Spec]:
    """Replace each folder that holds a class with all that is in it."""
    parents = Counter(spec.path.parent for spec in specs if spec.is_path)
    opened = []
    for spec in specs:
        is_plain = spec.is_path and isdir(spec.path) and not is_junk(spec.path.name)
        alone = parents[spec.path.parent] == 1
        if is_plain and (inner := class_folder(spec.path, alone)):
            opened += [spec._replace(what=abspath(inner / name)) for name in names_in(inner)]
        else:
            opened.append(spec)
    return opened


def _uploads(specs: Sequence[_Spec]) -> dict[_Spec, list[Path]]:
    """Map the first upload of each unpacked download to all of its paths, and the rest to none."""
    folders = defaultdict(list)
    for spec in specs:
        if spec.is_path and not is_junk(spec.path.name):
            folders[spec.path.parent].append(spec)
    uploads: dict[_Spec, list[Path]] = {}
    for named in folders.values():
        if is_download([spec.path.name for spec in named]):
            own = [spec for spec in named if parse_upload(spec.path.name)]
            uploads |= {spec: [] for spec in own} | {own[0]: [spec.path for spec in own]}
    return uploads


def _without_loose_files(
    specs: list[_Spec],
    uploads: Collection[_Spec],
    note: Callable[[str], None],
    outputs: Sequence[Path],
) -> Iterator[_Spec]:
    """Drop the stray files that a `*` matches beside the submissions."""
    paths = {Path(abspath(spec.path)) for spec in specs if not spec.label}
    classes = {path.parent for path in paths if isdir(path) or is_work(path.name)}
    # In the current folder, a file is likelier a list without its @, unless all was named.
    if not paths.issuperset(Path(abspath(name)) for name in _matches("*")):
        classes.discard(Path.cwd())
    classes |= {Path(abspath(spec.path)).parent for spec in uploads}
    ours = {Path(abspath(path)) for path in outputs}
    for spec in specs:
        path = Path(abspath(spec.path)) if spec.is_path and spec not in uploads else None
        if path and (is_junk(path.name) or path in ours) and not is_submission(path):
            continue
        if path and path.parent in classes and not (isdir(path) or is_work(path.name)):
            note(printable(f"Skipped {spec.what}, which is no folder, zip or program."))
        else:
            yield spec


def _is_entrant(text: str) -> bool:
    """Return whether a list's line or cell names entrants. Nothing is unpacked to find out."""
    try:
        return bool(text) and all(_is_handed_in(s) or _entrant(s) for s in _expanded(_parsed(text)))
    except (BadEntrant, ValueError, OSError, RuntimeError):
        return False


def _is_handed_in(spec: _Spec) -> bool:
    """Return whether a spec is a student's folder or file. With a label, it may be a program."""
    if not spec.what or fold(spec.what) in STRATEGIES:
        return False
    is_command = bool(spec.label and find(spec.what))
    if isdir(spec.path):
        return is_submission(spec.path) or not is_command
    return isfile(spec.path) and (is_zip(spec.what) or (is_work(spec.what) and not is_command))


def _entrants(
    spec: _Spec, scratch: Path, note: Callable[[str], None], alone: bool
) -> list[Entrant]:
    """Return a spec's entrant, or a download's. `alone` means that nothing beside it was named."""
    label, path = display_name(spec.label, ""), Path(abspath(spec.path))
    if not _is_handed_in(spec):
        entrant = _entrant(spec)
        return [entrant if entrant.strategy else inspected(entrant, Work(entrant.label))]
    if isdir(path):
        return [read_folder(Work(label or display_name(path.name)), path, scratch)]
    work = Work(label or stem_of(path.parent.name if path.name == BOT_FILE else path.name))
    if path.suffix.lower() == ".py":
        return [inspected(Entrant.of_class(work.name, path), work)]
    if is_program(path):
        return [read_program(work, path)]
    try:
        students = read_zip(path, scratch, note) if is_zip(path.name) and not label else None
    except BadEntrant as error:
        if alone:  # it may well be a download that was cut short
            raise
        return [refused(work, str(error))]
    return students or [read_members(work, members_of(path.resolve()), scratch)]


def _entrant(spec: _Spec) -> Entrant:
    label, what = display_name(spec.label, ""), spec.what
    if not what:
        raise BadEntrant(f"It names no bot. An entrant is {_FORMS}.")
    if fold(what) in STRATEGIES:
        return Entrant(label or fold(what), fold(what))
    own = loading.split(what)
    if own and (isfile(own[0]) or "{address}" not in what):  # a command can end with a class too
        if not isfile(own[0]):
            raise BadEntrant(f"There is no file {own[0].absolute()}.")
        return Entrant.of_class(label or printable(what), own[0], own[1] or None)
    if is_work(what) and " " not in what and "*" not in what and not find(what):
        raise BadEntrant(f"There is no file {spec.path.absolute()}.")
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
