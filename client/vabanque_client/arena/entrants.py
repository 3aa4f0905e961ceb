"""Who plays: entrants as people type them, checked before the first game."""

import difflib
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from vabanque_protocol import STRATEGIES
from vabanque_protocol.text import fold, listing, printable, quote, tidy

from ..bots import loading
from ..files import NotText, decode
from .play.job import Entrant

PLACEHOLDERS = ("address", "room", "seat")
_LIST_BYTES = 1024 * 1024
_PROBLEMS_SHOWN = 20
_FORMS = f"{', '.join(STRATEGIES)}, FILE.py:CLASS, or LABEL=COMMAND {{address}} {{room}} {{seat}}"
# Word processors put these in place of straight quotes and plain spaces.
_STRAIGHTENED = str.maketrans("“”‘’\u00a0", "\"\"'' ")


class BadEntrant(Exception):
    """A sentence for whoever typed it."""


def read_entrants(arguments: Sequence[str]) -> list[Entrant]:
    """Raises `BadEntrant`."""
    found = [_located(spec) for spec in _specs(arguments)]
    entrants = [entrant for entrant in found if isinstance(entrant, Entrant)]
    if problems := [problem for problem in found if isinstance(problem, str)]:
        raise BadEntrant("\n".join(problems[:_PROBLEMS_SHOWN]))
    labels: list[str] = []
    for entrant in entrants:
        numbered = (f"{entrant.label} {number}" for number in range(2, len(entrants) + 2))
        labels.append(next(label for label in (entrant.label, *numbered) if label not in labels))
    return [evolve(entrant, label=label) for entrant, label in zip(entrants, labels, strict=True)]


def _specs(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each entrant's text, and where it stands."""
    for argument in arguments:
        # A label may begin with @ too.
        if not argument.startswith("@") or ("=" in argument and not os.path.isfile(argument[1:])):  # noqa: PTH113
            yield argument, ""
            continue
        for number, line in enumerate(_text(Path(argument[1:])).splitlines(), start=1):
            spec = line.translate(_STRAIGHTENED).strip("\ufeff\u200b\x1a \t")
            if len(spec) > 1 and spec[0] == spec[-1] and spec[0] in "\"'":
                spec = spec[1:-1].replace('""', '"')  # as from a shell line or a spreadsheet
            if spec and not spec.startswith("#"):
                yield spec, f"{argument[1:]}, line {number}: "


def _text(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(_LIST_BYTES + 1)
    except OSError as error:
        raise BadEntrant(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > _LIST_BYTES:
        raise BadEntrant(f"{path} is over 1 MiB, which no list of entrants is.")
    try:
        return decode(data)
    except NotText:
        raise BadEntrant(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.") from None


def _located(source: tuple[str, str]) -> Entrant | str:
    """The entrant, or what is wrong with it."""
    spec, where = source
    try:
        return _entrant(spec.strip())
    except (BadEntrant, ValueError, OSError, RuntimeError) as error:
        return printable(f"{where}{quote(spec)} cannot play. {error}")


def _entrant(spec: str) -> Entrant:
    # From the second character, so that a label may begin with =.
    cut = spec.find("=", 1)
    if (own := loading.split(spec)) and os.path.isfile(own[0]):  # noqa: PTH113
        cut = 0
    label, what = (spec[:cut], spec[cut + 1 :].strip()) if cut > 0 else ("", spec)
    label = printable(tidy(label))
    if fold(what) in STRATEGIES:
        return Entrant(label or fold(what), fold(what))
    if own := loading.split(what):
        return Entrant.of_class(label or printable(what), *own)
    if what.lower().endswith(".py") and " " not in what and not shutil.which(what):
        raise BadEntrant(f"Name the bot's class too: {what}:MyBot")
    if not label and "{" in what:
        raise BadEntrant("Put LABEL= before the command.")
    if not label or not what:
        near = difflib.get_close_matches(fold(what), STRATEGIES, n=1)
        raise BadEntrant(f"Did you mean {near[0]}?" if near else f"An entrant is {_FORMS}.")
    return Entrant.of_command(label, _command(what))


def _command(line: str) -> tuple[str, ...]:
    line = re.sub(
        r"\{\s*(address|room|seat)\s*\}", lambda m: f"{{{m[1].lower()}}}", line, flags=re.I
    )
    # On Windows a backslash is part of a path.
    program, *words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    for name in set(re.findall(r"\{(\w+)\}", line)) - set(PLACEHOLDERS):
        if difflib.get_close_matches(name.lower(), PLACEHOLDERS, cutoff=0.75):
            known = listing((f"{{{known}}}" for known in PLACEHOLDERS), "and")
            raise BadEntrant(f"The arena fills in {known}, not {{{name}}}.")
    found = shutil.which(Path(program).expanduser() if program.startswith("~") else program)
    if not found:
        raise BadEntrant(f"There is no program {quote(program)} that can be run without a shell.")
    first = next((word for word in words if not re.fullmatch(r"-[uBOw]", word)), "")
    script = re.fullmatch(r"[^-\s]\S*\.(py|js|mjs|pl|rb|lua|sh)", first)
    if script and not Path(script[0]).exists():
        raise BadEntrant(f"There is no file {script[0]} in {Path.cwd()}.")
    return (found, *words)
