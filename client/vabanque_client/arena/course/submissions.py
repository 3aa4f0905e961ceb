"""This module makes an entrant of one student's files. A mistake there does not stop the others."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import evolve

from vabanque_protocol.text import printable, quote

from ..commands import RUN_BY, BadEntrant, join, normalized, read_command
from ..entrant_lists import read_text
from ..play.job import Entrant
from ..standings import short_listing
from ..work import CANVAS, Work
from .inspection import inspected
from .names import BOT_FILE, COMMAND_FILE, OTHER_ARCHIVES, is_junk
from .sources import Sources, is_command, is_source
from .unpacking import Member, Unpacker, members_of

_PACKAGES = {"package.json", "node_modules"}
_NUMBERED = re.compile(r"(?s)(.+)-([0-9]{1,2})(\.\w+)")  # bot-1.py, as Canvas renames a file


def is_submission(folder: Path) -> bool:
    """Return whether a folder has a bot at its top, under one of the two usual names."""
    files = (folder / name for name in names_in(folder) if name.lower() in (BOT_FILE, COMMAND_FILE))
    return any(map(os.path.isfile, files))


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir() if not is_junk(path.name))
    except OSError:
        return []


def read_folder(work: Work, folder: Path, scratch: Path) -> Entrant:
    """Read a folder. Its bot runs in place, unless it is in a zip there."""
    folder = folder.resolve()
    sources = Sources.of_folder(folder)
    if _is_packed(sources, folder):
        return read_members(work, members_of(folder), scratch)
    return _entrant(work, folder, sources)


def read_members(work: Work, members: Iterable[Member], scratch: Path) -> Entrant:
    """Copy a student's files to a new folder in `scratch`, and read that. Raises `OSError`."""
    scratch.mkdir(mode=0o700, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="", dir=scratch)).resolve()
    unpacker, work = Unpacker(folder), evolve(work, is_unpacked=True)
    try:
        unpacker.copy(members)
        if work.system == CANVAS:
            work = _noted(work, *_undo_numbers(folder))
        while _is_packed(sources := Sources.of_folder(folder), folder):
            unpacker.unzip(sources.zips)
    except BadEntrant as error:
        return refused(work, str(error))
    if unpacker.links:
        work = _noted(
            work, f"Links are left out: {short_listing(list(map(quote, unpacker.links)))}."
        )
    return _entrant(work, folder, sources)


def read_program(work: Work, file: Path, folder: Path | None = None) -> Entrant:
    """Read a Node.js or Java file that has no command. It runs in `folder`, if one is given."""
    path = f"./{file.relative_to(folder).as_posix()}" if folder else str(file)
    try:
        words = read_command(_usual_line(file, path), folder)
    except (BadEntrant, ValueError) as error:
        return refused(work, str(error))
    note = f"It has no {COMMAND_FILE}, so it is started as `{_usual_line(file, file.name)}`."
    return inspected(Entrant.of_command(work.name, words, folder), _noted(work, note))


def is_program(file: Path) -> bool:
    """Return whether a file is one that Node.js or Java starts."""
    return RUN_BY.get(file.suffix.lower(), [""])[0] in ("node", "java")


def refused(work: Work, problem: str) -> Entrant:
    return Entrant(work.name, problem=printable(problem), work=work)


def _is_packed(sources: Sources, folder: Path) -> bool:
    """Return whether the bot must be in a zip. One beside a bot may be its data, or a backup."""
    return bool(sources.zips) and not sources.bots(folder)[0]


def _entrant(work: Work, top: Path, sources: Sources) -> Entrant:
    def shown(files: Iterable[Path]) -> str:
        base = os.path.commonpath([file.parent for file in sources.files])
        return short_listing([file.relative_to(base).as_posix()[-100:] for file in sorted(files)])

    best, others = sources.bots(top)
    code = list(filter(is_source, sources.files))
    # A lone Python file without a bot is loaded all the same, since that names its mistake.
    best = best or [file for file in code if len(code) == 1 and file.suffix.lower() == ".py"]
    programs = [f for f in code if is_program(f) and (len(code) == 1 or f.stem.lower() == "bot")]
    try:
        if not best and len(programs) == 1:
            return read_program(work, programs[0], _package_folder(programs[0], top))
        if not best:
            held = f"It holds {shown(sources.files)}." if sources.files else _why_empty(top)
            lacks = f"It has no {BOT_FILE} and no {COMMAND_FILE}."
            raise BadEntrant(" ".join(filter(None, [lacks, held, _advice(sources.files)])))
        file, *rivals = best
        if rivals:
            raise BadEntrant(
                f"It is ambiguous which is the bot: {shown(best)}. "
                f"Hand in only one, or put it at the top as {BOT_FILE}."
            )
        if is_command(file):
            entrant = Entrant.of_command(work.name, _command(file), file.parent)
        else:
            entrant = Entrant.of_class(work.name, file, folder=_home(file, top, sources))
            if passed := [
                *others,
                *(set(sources.zips) - set(sources.reached_from(best))),
            ]:
                work = _noted(work, f"The bot is taken from {shown(best)}, not {shown(passed)}.")
        return inspected(entrant, work)
    except (BadEntrant, ValueError, OSError) as error:
        problem = str(error).replace(f"{top}{os.sep}", "").replace(str(top), "its folder")
        return evolve(refused(work, problem), folder=top, files=(top,))


def _command(file: Path) -> list[str]:
    lines = [normalized(line) for line in read_text(file).splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    if len(lines) != 1:
        raise BadEntrant(f"{file.name} must hold one command line, but holds {len(lines)}.")
    return read_command(lines[0], file.parent)


def _usual_line(file: Path, path: str) -> str:
    return join([*RUN_BY[file.suffix.lower()], path]) + " {address} {room} {seat}"


def _package_folder(file: Path, top: Path) -> Path:
    """Return the folder to run a program in: the nearest with Node's packages, or else its own."""
    above = (folder for folder in file.parents if folder.is_relative_to(top))
    return next((each for each in above if _PACKAGES.intersection(names_in(each))), file.parent)


def _home(file: Path, top: Path, sources: Sources) -> Path:
    """Return the folder to run a Python bot in: its own, or one above with something it names."""
    names = sources.names_in(filter(is_source, sources.reached_from([file])))
    names -= set(names_in(file.parent))
    above = [folder for folder in file.parents[1:] if folder.is_relative_to(top)]
    return next((each for each in above if names.intersection(names_in(each))), file.parent)


def _undo_numbers(folder: Path) -> list[str]:
    """Give files that were handed in again their first names, which imports need. Return notes."""
    sources, families, notes = Sources.of_folder(folder), defaultdict(list), []
    named = sources.names_in(file for file in sources.files if is_source(file))
    for file in sources.files:
        if is_command(file):
            named.update(sources.text(file).split())
    series = {name.rpartition("-")[0] for name in named}  # as of f"layer-{number}.npy"
    for file in sources.files:
        match = _NUMBERED.fullmatch(file.name)
        if match and file.name not in named:
            families[file.with_name(match[1] + match[3])].append((int(match[2]), file))
    for first, numbered in families.items():
        _, newest = max(numbered)
        has_several = first.exists() or len(numbered) > 1
        is_needed = is_source(first) or is_command(first) or first.name in named
        if first.is_dir() or (not is_needed and (has_several or first.stem in series)):
            continue  # data, as in layer-1.npy
        if has_several:
            notes.append(f"There are several of {first.name}, and {newest.name} is taken.")
        newest.replace(first)
        for _, file in numbered:
            file.unlink(missing_ok=True)
    return notes


def _why_empty(folder: Path) -> str:
    return "It is empty." if os.access(folder, os.R_OK) else "The folder cannot be read."


def _advice(files: Sequence[Path]) -> str:
    """Say how to mend a submission that has no bot, if its files tell."""
    for file in files:
        suffix = file.suffix.lower()
        if suffix in OTHER_ARCHIVES:
            return f"The arena opens a .zip, but no {suffix}."
        if is_program(file):
            line = _usual_line(file, file.name)
            return f"A program needs a {COMMAND_FILE} with a line such as: {line}"
        if suffix == ".ipynb" or file.name.lower().endswith(".py.txt"):
            return f"Save the bot as {BOT_FILE}."
    if any(file.suffix.lower() == ".py" for file in files):
        return "No Python file has a class with move(self, turn)."
    return ""


def _noted(work: Work, *notes: str) -> Work:
    return evolve(work, notes=(*work.notes, *map(printable, notes)))
