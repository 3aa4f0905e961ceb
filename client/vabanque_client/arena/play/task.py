"""What a worker is asked and what it answers: a line of JSON each way."""

from collections.abc import Callable
from pathlib import Path

from attrs import evolve, frozen

from .job import Entrant, Job, LoadProblem, Outcome

MOST_TASKS = 64  # an entrant's processes and threads, in a sandbox


@frozen
class Confinement:
    """The limits on each entrant's program."""

    sandbox: bool = False
    memory_mb: int | None = None
    hidden: frozenset[Path] = frozenset()  # results and entrants' files, which no other may see


@frozen
class Task:
    """A request to a worker. With `load_only`, it loads the job's one entrant and plays no game."""

    job: Job
    confinement: Confinement
    load_only: bool = False

    def with_entrants(self, change: Callable[[Entrant], Entrant]) -> "Task":
        entrants = [each if each.strategy else change(each) for each in self.job.entrants]
        return evolve(self, job=evolve(self.job, entrants=entrants))


@frozen
class Reply:
    """A worker's answer: a game's outcome, a load problem, or the message of an `ArenaError`."""

    outcome: Outcome | None = None
    problem: LoadProblem | None = None
    error: str | None = None
