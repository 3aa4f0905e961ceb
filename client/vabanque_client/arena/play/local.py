"""Runs tasks on this machine."""

from functools import partial

from attrs import evolve

from .archives import pack, portable
from .job import Entrant
from .pool import Pool
from .task import Reply, Task

_MOST_MB = 2048


class Local:
    """A `Backend` that runs tasks on this machine. Sandboxed entrants get copies of their files."""

    def __init__(self) -> None:
        self._pool = Pool()

    def slots(self) -> int:
        return 1

    def run(self, task: Task) -> Reply:
        hidden = task.confinement.hidden | {self._pool.folder}

        def copied(entrant: Entrant) -> Entrant:
            folder = self._pool.copy(entrant.files, partial(pack, entrant, hidden, _MOST_MB))
            return evolve(portable(entrant), folder=folder)

        return self._pool.run(task.with_entrants(copied) if task.confinement.sandbox else task)

    def close(self) -> None:
        self._pool.close()
