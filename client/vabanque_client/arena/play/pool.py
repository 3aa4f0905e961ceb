"""This module runs tasks on a pool of local worker processes, and copies entrants' files."""

import secrets
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from attrs import evolve

from .archives import pack, portable, unpack
from .job import ArenaError, Entrant, Reply, Task, from_json, to_json
from .process.tree import DETACHED, MARK, PYTHON, kill_marked
from .process.variables import inherited

_MOST_MB = 2048
_ATTEMPTS = 3
_EXIT_TIME = 10


class PoolClosed(ArenaError):
    """The pool was closed before the task ended. The task could run elsewhere."""


class _WorkerProcess:
    """This class holds a subprocess that runs the `worker` module, and the pipes to it."""

    def __init__(self, temp_folder: Path) -> None:
        self._mark = secrets.token_hex(8)  # its entrants' marks begin with it
        self._process = subprocess.Popen(
            [*PYTHON, "vabanque_client.arena.play.worker", str(temp_folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**inherited(), MARK: self._mark},
            **DETACHED,
        )
        assert self._process.stdin and self._process.stdout
        self._tasks, self._replies = self._process.stdin, self._process.stdout

    def ask(self, task: Task) -> Reply | None:
        """Send a task and return the reply, or None if the process has died."""
        with suppress(OSError, ValueError):  # a broken pipe, or a closed one
            self._tasks.write(f"{to_json(task)}\n".encode())
            self._tasks.flush()
            if (line := self._replies.readline()).endswith(b"\n"):
                return from_json(Reply, line)
        return None

    def close_input(self) -> None:
        with suppress(OSError):
            self._tasks.close()

    def close(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_TIME)
        self._process.kill()
        if self._process.wait():
            kill_marked(self._mark)
        self.close_input()
        self._replies.close()


class WorkerPool:
    """This thread-safe pool has a worker process for each running task, and a temporary folder."""

    def __init__(self) -> None:
        # It is made only once a worker runs, which removes it if we are killed.
        self.folder = Path(tempfile.gettempdir()).resolve() / f"vabanque-{secrets.token_hex(8)}"
        self.copies: dict[Hashable, Path] = {}
        self._lock, self._copying = threading.Lock(), threading.Lock()
        self._workers: list[_WorkerProcess] = []
        self._idle: list[_WorkerProcess] = []
        self._is_closed = False

    def run(self, task: Task) -> Reply:
        """Run a task, and retry it on a new worker if its worker dies. Raises `ArenaError`."""
        for _ in range(_ATTEMPTS):
            worker = self._take()
            if reply := worker.ask(task):
                self._idle.append(worker)
                return reply
            worker.close()
            self._check_open()
        raise ArenaError(f"The process that runs games was lost {_ATTEMPTS} times in a row.")

    def copy(self, key: Hashable, write: Callable[[IO[bytes]], object]) -> Path:
        """Return the folder of an archive, which is written and unpacked once for each key."""
        with self._copying:
            if key not in self.copies:
                if not self._workers:  # one must be there to remove the folder
                    self._idle.append(self._take())
                self._check_open()
                folder = self.folder / str(len(self.copies))
                try:
                    self.folder.mkdir(mode=0o700, exist_ok=True)
                    with tempfile.TemporaryFile(dir=self.folder) as archive:
                        write(archive)
                        archive.seek(0)
                        unpack(archive, folder)
                except OSError as error:
                    cause = error.strerror or error
                    raise ArenaError(f"Cannot copy files to {self.folder}: {cause}.") from None
                self.copies[key] = folder
            return self.copies[key]

    def close(self) -> None:
        """Stop the workers and their games, and remove the temporary folder."""
        with self._lock:
            self._is_closed = True
        for worker in self._workers:
            worker.close_input()
        for worker in self._workers:
            worker.close()
        with self._copying:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _take(self) -> _WorkerProcess:
        with self._lock:
            self._check_open()
            if self._idle:
                return self._idle.pop()
            try:
                self._workers.append(_WorkerProcess(self.folder))
            except OSError as error:
                raise ArenaError(f"Cannot start a process: {error.strerror}.") from None
            return self._workers[-1]

    def _check_open(self) -> None:
        if self._is_closed:
            raise PoolClosed("The games were stopped.")


class LocalBackend:
    """This `Backend` runs tasks on this machine. Sandboxed entrants get copies of their files."""

    def __init__(self) -> None:
        self._pool = WorkerPool()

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
