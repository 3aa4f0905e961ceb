"""This module hashes entrants' files, and starts a new version of an entrant that has changed."""

import itertools
import re
import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from attrs import evolve

from ..play.job import Entrant
from .manifest import Manifest, Snapshot
from .store import Store, Version

_DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[\d¹²³]")  # reserved on Windows


class VersionTracker:
    """The registry of a league's entrant versions. It watches the files of those that play."""

    def __init__(
        self, store: Store, folder: Path, entrants: Iterable[Entrant], on_copies: bool = False
    ) -> None:
        """Snapshot the entrants' files. This must happen before their code runs and writes any.

        With `on_copies` they run on copies of their files, so every change is the author's.
        """
        self.versions = store.versions()
        self._store = store
        self._folder = folder
        self._on_copies = on_copies
        self._began = time.time()
        self._seen = {entrant.label: Snapshot(entrant, folder) for entrant in entrants}
        self._entered: dict[int, Entrant] = {}

    def labels(self) -> list[str]:
        """Return each version's label: the plain name, with a number for all but the newest."""
        newest = {version.name: version.id for version in self.versions}
        taken, labels = set(newest), []
        for version in self.versions:
            label = version.name
            while newest[version.name] != version.id and label in taken:
                label += f" (v{version.number})"
            taken.add(label)
            labels.append(label)
        return labels

    def enter(self, entrants: Sequence[Entrant], played: Collection[int]) -> dict[int, Entrant]:
        """Return the entrants by version id. A change starts a new version if the old has played."""
        newest = {version.name: version for version in self.versions}
        last_ended, renamed = self._store.last_ended(), []
        for entrant in entrants:
            snapshot, old = self._seen[entrant.label], newest.get(entrant.label)
            manifest = None
            if old:
                earlier = Manifest.loads(old.manifest)
                ended = earlier.ended or last_ended
                manifest = snapshot.continues(earlier, ended, is_running=False)
            version = old or Version(
                len(self.versions), entrant.label, 1, self._log_folder(entrant)
            )
            if old and not manifest and old.id in played:
                version = old._replace(id=len(self.versions), number=old.number + 1)
                renamed.append(old.id)
            until = self._began if self._on_copies else None  # no time in which it can write
            manifest = evolve(manifest or snapshot.manifest, began=self._began, ended=until)
            version = version._replace(manifest=manifest.dumps(), problem=entrant.problem)
            if version.id < len(self.versions):
                self.versions[version.id] = version
            else:
                self.versions.append(version)
            self._entered[version.id] = entrant
        self._store.keep_versions([self.versions[id] for id in self._entered], renamed)
        return dict(self._entered)

    def has_changed(self, id: int) -> bool:
        """Return whether a version's source code has changed since this run began."""
        return self._seen[self.versions[id].name].source_has_changed()

    def note_own_files(self, ids: Iterable[int], is_end: bool) -> None:
        """Record the files that these bots have written, so that they do not count as changes."""
        if self._on_copies:
            return
        versions = []
        for id in ids:
            snapshot = Snapshot(self._entered[id], self._folder)
            manifest, now = Manifest.loads(self.versions[id].manifest), time.time()
            manifest = snapshot.continues(manifest, now, is_running=True) or manifest
            manifest = evolve(manifest, ended=now if is_end else None)
            self.versions[id] = self.versions[id]._replace(manifest=manifest.dumps())
            versions.append(self.versions[id])
        self._store.keep_versions(versions, [])

    def end(self) -> None:
        self.note_own_files(self._entered, is_end=True)

    def _log_folder(self, entrant: Entrant) -> str:
        """Return a name for the log folder that is valid and unique on every file system."""
        name = re.sub(r"[^\w -]", "_", entrant.label[:40]).strip()
        if not name or _DEVICES.fullmatch(name):
            name += "_"
        taken = {version.logs.casefold() for version in self.versions}
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        return next(name for name in names if name.casefold() not in taken)
