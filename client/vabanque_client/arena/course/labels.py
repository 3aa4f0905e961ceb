"""This module gives entrants unique labels, which a student keeps from download to download."""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from attrs import evolve

from vabanque_protocol.text import fold

from ..play.job import Entrant
from ..work import CANVAS, MOODLE, Work
from .downloads import stem_of
from .names import parse_upload
from .roster import RosterRow
from .students import students_of

_Key = tuple[str, str]


def with_labels(entrants: Sequence[Entrant], typed: Sequence[bool]) -> list[Entrant]:
    """Number duplicate labels. The first entrant that was typed with a label keeps it."""
    plain = [index for index, entrant in enumerate(entrants) if not _key(entrant)]
    owners: dict[str, int] = {}
    for index in sorted(plain, key=lambda index: not typed[index]):
        owners.setdefault(entrants[index].label, index)
    taken, labelled = set(owners), list(entrants)
    for index in sorted(set(plain) - set(owners.values())):
        labelled[index] = evolve(entrants[index], label=_free(entrants[index].label, taken))
    return with_league_labels(labelled, {}, [])


def with_league_labels(
    entrants: Sequence[Entrant], league: Mapping[str, Work | None], roster: Sequence[RosterRow]
) -> list[Entrant]:
    """Label the students of downloads: as the `league` has them, or else by their names.

    Namesakes get their ids too, as in "Ann Lee (12)".
    """
    keys = {label: (work or work_of_label(label)).key for label, work in league.items()}
    known = {key: label for label, key in keys.items() if key}
    works = {str(index): e.work for index, e in enumerate(entrants) if e.work and e.work.key}
    names = {index: work.name for index, work in works.items()}
    for student in students_of(works, roster):  # Canvas's own names are as in leeann
        if student.label and works[student.label].system == CANVAS:
            names[student.label] = student.name
    counts, owned = Counter(names.values()), set(known.values())
    taken = {*league, *(entrant.label for entrant in entrants if not _key(entrant))}

    def label_of(index: str, entrant: Entrant) -> str:
        if not (key := _key(entrant)):
            return _free(entrant.label, taken) if entrant.label in owned else entrant.label
        name = names[index]
        is_shared = counts[name] > 1 or name in taken
        return known.get(key) or _free(f"{name} ({key[1]})" if is_shared else name, taken)

    return [evolve(e, label=label_of(str(index), e)) for index, e in enumerate(entrants)]


def work_of_label(label: str) -> Work:
    """Return the work of an entrant in a league of version 1, whose label is its folder's name."""
    upload = parse_upload(label)
    return upload.work if upload and upload.work.system == MOODLE else Work(label)


def find_label(typed: str, labels: Collection[str]) -> str | None:
    """Return the label that was typed in any case, or as its entrant was, as in reference.py."""
    folded = {fold(label): label for label in labels}
    near = folded.get(fold(typed)) or folded.get(fold(stem_of(Path(typed).name)))
    return typed if typed in labels else near


def _key(entrant: Entrant) -> _Key | None:
    return entrant.work.key if entrant.work else None


def _free(label: str, taken: set[str]) -> str:
    labels = itertools.chain([label], (f"{label} {number}" for number in itertools.count(2)))
    label = next(label for label in labels if label not in taken)
    taken.add(label)
    return label
