"""These plain data types describe a game and its outcome. They travel to workers as JSON lines."""

import os
from collections.abc import Callable, Sequence
from enum import Enum, StrEnum
from pathlib import Path
from typing import TypeVar

from attrs import evolve, frozen
from cattrs.preconf.json import make_converter

from vabanque_protocol.games.base import Options
from vabanque_protocol.games.record import Record

from ...bots.strategies.budget import THINK_MS
from ..work import Work
from .conduct import Conduct
from .process.executables import is_installed

T = TypeVar("T")

MOST_THREADS = 64  # the limit on an entrant's processes and threads in a sandbox
TURN_MS, START_MS = 1000, 8000
PLAIN_FRAMES = "plain frames"
_JSON = make_converter()
_JSON.register_unstructure_hook(Path, Path.as_posix)  # a cluster may mix systems


class ArenaError(Exception):
    """No game can be played, and no entrant is to blame. The message is for the organiser."""


@frozen
class Entrant:
    """An entrant is a labelled bot: a built-in `strategy`, a Python class `file`, or a `command`.

    Paths are absolute. In a sandbox or on another machine it has only its `files`.
    """

    label: str
    strategy: str | None = None
    command: tuple[str, ...] = ()
    file: Path | None = None
    class_name: str | None = None  # none for the one class with `move` that the file defines
    folder: Path | None = None  # its working directory; None for the current one
    files: tuple[Path, ...] = ()  # files and whole folders
    is_interpreted: bool = False  # its command begins with an installed program, not its own
    problem: str = ""  # why it cannot load, and so plays no game
    work: Work | None = None  # none for a house bot

    @classmethod
    def of_class(
        cls, label: str, file: Path, class_name: str | None = None, folder: Path | None = None
    ) -> "Entrant":
        """Make an entrant of a Python class. Its files are its folder, or else just `file`."""
        if folder:  # not resolved beyond the folder, since the file may be a link out of it
            file = folder.resolve() / os.path.relpath(file, folder)
            folder = folder.resolve()
        else:
            file = file.resolve()
        return cls(label, file=file, class_name=class_name, folder=folder, files=(folder or file,))

    @classmethod
    def of_command(cls, label: str, words: Sequence[str], folder: Path | None = None) -> "Entrant":
        """Make an entrant of a command. Its files are its folder, or else those that it names."""
        folder = folder and folder.resolve()
        is_interpreted = is_installed(Path(words[0]), folder)
        if folder:
            files = [folder]
        else:
            named = filter(os.path.isfile, words[1:] if is_interpreted else words)
            files = [Path(os.path.normpath(Path.cwd() / word)) for word in named]
            files += [path for file in files for path in _packages_of(file)]
        own = tuple(dict.fromkeys(files))
        return cls(
            label, command=tuple(words), folder=folder, files=own, is_interpreted=is_interpreted
        )


def _packages_of(script: Path) -> list[Path]:
    """Return the package files that Node.js reads beside a script."""
    beside = [script.with_name(name) for name in ("node_modules", "package.json")]
    is_script = script.suffix.lower() in (".js", ".mjs", ".cjs")
    return [path for path in beside if is_script and path.exists()]


@frozen
class JobSettings:
    """These settings are the time limits and checks that hold for every seat of a job."""

    turn_ms: int = TURN_MS
    start_ms: int = START_MS  # the time for a program to take its seat
    think_ms: int = THINK_MS
    strict: bool = False  # whether the first refusal or time-out disqualifies
    trace: bool = False
    delivery: str = PLAIN_FRAMES  # a key of `DELIVERIES`


@frozen
class GameJob:
    """A job describes one game to play: its rules, entrants and settings."""

    game: str
    options: Options
    entrants: list[Entrant]  # by seat
    settings: JobSettings


@frozen
class Outcome:
    """An outcome is the result of a job: the game's record, and each seat's conduct."""

    record: Record
    conduct: list[Conduct]


class StandingTrial(StrEnum):
    """This enum names the trials of a standing bot."""

    INVITATION = "an invitation"
    REMATCH = "a rematch"
    SEVERAL = "several games at once"
    LOST_SEAT = "a lost seat"
    TOURNAMENT = "a tournament"
    LOST_CONNECTION = "a lost connection"
    REPLACED = "being replaced"


@frozen
class StandingResult:
    """This result lists a standing bot's trials. If its conduct has a fault, it failed the last."""

    tried: list[StandingTrial]
    conduct: Conduct


class ProblemKind(Enum):
    """This enum gives the category of a load problem, which says whose mistake it is."""

    MISTYPED = "mistyped"  # the organiser's: there is no such file, or no class of the typed name
    CANNOT_LOAD = "cannot load"  # the author's


@frozen
class LoadProblem:
    """A load problem says why an entrant cannot play. The last line of `text` gives the cause."""

    kind: ProblemKind
    text: str


@frozen
class Confinement:
    """This class holds the limits on each entrant's program."""

    sandbox: bool = False
    memory_mb: int | None = None
    hidden: frozenset[Path] = frozenset()  # results and entrants' files, which no other may see


@frozen
class Task:
    """A task is a request to a worker. With `load_only`, it only loads the job's one entrant."""

    job: GameJob
    confinement: Confinement
    load_only: bool = False
    standing_players: int = 0  # if not 0, it tries the one entrant as a standing bot at such tables

    def with_entrants(self, change: Callable[[Entrant], Entrant]) -> "Task":
        entrants = [each if each.strategy else change(each) for each in self.job.entrants]
        return evolve(self, job=evolve(self.job, entrants=entrants))


@frozen
class Reply:
    """A worker replies with what its task asked for, or the message of an `ArenaError`."""

    outcome: Outcome | None = None
    problem: LoadProblem | None = None
    error: str | None = None
    standing: StandingResult | None = None


def to_json(data: object) -> str:
    """Serialize to one line of JSON."""
    return _JSON.dumps(data)


def from_json(kind: type[T], text: str | bytes) -> T:
    return _JSON.loads(text, kind)
