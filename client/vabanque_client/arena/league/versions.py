"""This module hashes entrants' files, and starts a new version of an entrant that has changed."""

import hashlib
import json
import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from attrs import asdict, evolve, frozen

from ..course.names import COMMAND_FILE, SOURCE_SUFFIXES, is_junk
from ..play.job import Entrant
from .folder import FileNames
from .store import LeagueStore, Version


@frozen
class Manifest:
    """A manifest stores the hashes of an entrant's files, which ignore location and file times."""

    start: list[str]  # its strategy, class name or command, unless its files give that
    hashes: dict[str, str]
    own: list[str]  # the files that it writes itself, which do not count
    began: float = 0.0  # the start of the last run in which it was entered
    ended: float | None = None  # none while that run lasts, and after a kill

    @classmethod
    def loads(cls, text: str) -> "Manifest":
        return cls(**json.loads(text))

    def dumps(self) -> str:
        return json.dumps(asdict(self))


class Snapshot:
    """A snapshot holds the hashes and modification times of an entrant's files at one moment."""

    def __init__(self, entrant: Entrant, league: Path) -> None:
        program = Path(entrant.command[0]) if entrant.command else None
        self._paths = dict(_files(entrant, league.resolve()))
        self._times = {name: _mtime(path) for name, path in self._paths.items()}
        self._sources = {
            name
            for name, path in self._paths.items()
            if _is_source(name) or path == program or name.lower() == COMMAND_FILE
        }
        words = [] if entrant.folder else map(_unrooted, entrant.command)
        start = [entrant.strategy or entrant.class_name or "", *words]
        self.manifest = Manifest(start, {n: _hash(path) for n, path in self._paths.items()}, [])

    def continues(self, earlier: Manifest, ended: float, is_running: bool) -> Manifest | None:
        """Return the earlier manifest, updated, or None if the author has changed the entrant.

        A file that is no source code counts as the bot's own from now on in these cases:
        - It changed during the run that is still under way.
        - It is new, and was saved before the last run `ended`. An old file is not excused so,
          since unpacking a submission can give it any time.
        - It is new, and only its numbers tell its name from an own file's. It may be from a game
          that a kill cut short.
        """
        now, own = self.manifest.hashes, set(earlier.own)
        changed = {name for name, _ in now.items() ^ earlier.hashes.items()} - own
        may_be_own = {
            name
            for name in changed - self._sources
            if name in now and (is_running or name not in earlier.hashes)
        }
        own |= {name for name in may_be_own if earlier.began <= (self._times[name] or 0) <= ended}
        patterns = set(map(_unnumbered, own))
        own |= {
            name for name in may_be_own - earlier.hashes.keys() if _unnumbered(name) in patterns
        }
        if changed - own:
            return None
        return evolve(earlier, own=sorted(own)) if earlier.start == self.manifest.start else None

    def source_has_changed(self) -> bool:
        """Return whether a source file has changed. Only files with a new time are hashed."""
        for name in self._sources:
            if (saved := _mtime(self._paths[name])) != self._times[name]:
                if _hash(self._paths[name]) != self.manifest.hashes[name]:
                    return True
                self._times[name] = saved
        return False


def _files(entrant: Entrant, league: Path) -> Iterator[tuple[str, Path]]:
    for root in entrant.files:
        if not os.path.isdir(root):  # noqa: PTH112
            yield root.name, root
        for parent, folders, names in os.walk(root):
            here = Path(parent)
            folders[:] = [n for n in folders if not is_junk(n) and here / n != league]
            for path in (here / name for name in names if not is_junk(name)):
                if os.path.isfile(path):  # noqa: PTH113 (reading a pipe would never end)
                    yield path.relative_to(root).as_posix(), path


def _is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SOURCE_SUFFIXES


def _unnumbered(name: str) -> str:
    """Replace each number in a name with 0, including hexadecimal ones as in a UUID."""
    return re.sub(r"[\da-f]+", lambda run: run[0] if run[0].isalpha() else "0", name)


def _unrooted(word: str) -> str:
    return Path(word).name if _is_source(word) or os.path.isabs(word) else word  # noqa: PTH117


def _mtime(path: Path) -> float | None:
    try:
        return path.stat().st_mtime
    except OSError:
        return None


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


class VersionTracker:
    """This class registers a league's entrant versions. It watches the files of those that play."""

    def __init__(
        self, store: LeagueStore, folder: Path, entrants: Iterable[Entrant], on_copies: bool = False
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
        """Return the entrants by version id. A change starts a new version if the old played."""
        newest = {version.name: version for version in self.versions}
        last_ended, renamed = self._store.last_ended(), []
        logs = FileNames(version.logs for version in self.versions)
        for entrant in entrants:
            snapshot, old = self._seen[entrant.label], newest.get(entrant.label)
            manifest = None
            if old:
                earlier = Manifest.loads(old.manifest)
                ended = earlier.ended or last_ended
                manifest = snapshot.continues(earlier, ended, is_running=False)
            version = old or Version(len(self.versions), entrant.label, 1, logs.take(entrant.label))
            if old and not manifest and old.id in played:
                version = old._replace(id=len(self.versions), number=old.number + 1)
                renamed.append(old.id)
            until = self._began if self._is_copy(entrant) else None  # no time in which it can write
            manifest = evolve(manifest or snapshot.manifest, began=self._began, ended=until)
            version = version._replace(manifest=manifest.dumps(), problem=entrant.problem)
            if version.id < len(self.versions):
                self.versions[version.id] = version
            else:
                self.versions.append(version)
            self._entered[version.id] = entrant
        self._store.save_versions([self.versions[id] for id in self._entered], renamed)
        return dict(self._entered)

    def has_changed(self, id: int) -> bool:
        """Return whether a version's source code has changed since this run began."""
        return self._seen[self.versions[id].name].source_has_changed()

    def note_own_files(self, ids: Iterable[int], is_end: bool) -> None:
        """Record the files that these bots have written, so that they do not count as changes."""
        versions = []
        for id in (id for id in ids if not self._is_copy(self._entered[id])):
            snapshot = Snapshot(self._entered[id], self._folder)
            manifest, now = Manifest.loads(self.versions[id].manifest), time.time()
            manifest = snapshot.continues(manifest, now, is_running=True) or manifest
            manifest = evolve(manifest, ended=now if is_end else None)
            self.versions[id] = self.versions[id]._replace(manifest=manifest.dumps())
            versions.append(self.versions[id])
        self._store.save_versions(versions, [])

    def end(self) -> None:
        self.note_own_files(self._entered, is_end=True)

    def _is_copy(self, entrant: Entrant) -> bool:
        return self._on_copies or bool(entrant.work and entrant.work.is_unpacked)
