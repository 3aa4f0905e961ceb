"""The worker's side of `--cluster` runs the tasks that an arena submits through Dask."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from operator import methodcaller
from pathlib import Path
from typing import Any

from attrs import define, evolve, field

from vabanque_protocol import __version__

from .job import ArenaError, Entrant, Reply, Task, from_json, to_json
from .pool import PoolClosed, WorkerPool
from .process.executables import local_equivalent

_IDLE_TIME = 5  # seconds until an idle arena's processes and files are removed


@define
class _Arena:
    """This class holds the process pool and activity of one arena on this Dask worker."""

    pool: WorkerPool = field(factory=WorkerPool)
    busy: int = 0
    last_used: float = 0.0


_arenas: dict[str, _Arena] = {}
_lock = threading.Lock()


def run(arena: str, version: str, text: str, archives: dict[str, bytes]) -> dict[str, Any]:
    """Run a task. Return its `reply`, or the `missing` archives and the `worker` that lacks them.

    In the task, each entrant's folder is the name of its archive.
    """
    import distributed

    worker: Any = distributed.get_worker()
    held = _enter(arena)
    try:
        if version != __version__:
            raise ArenaError(f"It has vabanque {__version__}, and this machine has {version}.")
        task = from_json(Task, text)
        if task.confinement.sandbox and sys.platform != "linux":
            raise ArenaError("The sandbox needs Linux.")
        for name, archive in archives.items():
            held.pool.copy(name, methodcaller("write", archive))
        names = {str(entrant.folder) for entrant in task.job.entrants if entrant.folder}
        if missing := names - held.pool.copies.keys():
            return {"missing": sorted(missing), "worker": worker.address}
        task = task.with_entrants(lambda entrant: _with_local_paths(entrant, held.pool))
        reply = _run_unless_cancelled(arena, held.pool, task, worker)
    except PoolClosed:  # if the arena is still there, it asks again
        return {"missing": [], "worker": None}
    except ArenaError as error:
        reply = Reply(error=str(error))
    finally:
        with _lock:
            held.busy -= 1
            held.last_used = time.monotonic()
    if reply.error:
        reply = Reply(error=f"On the worker {worker.address}: {reply.error}")
    return {"reply": to_json(reply)}


def leave(arena: str) -> None:
    """End an arena's games on this worker, and remove its files."""
    with _lock:
        held = _arenas.pop(arena, None)
    if held:
        held.pool.close()


def _enter(arena: str) -> _Arena:
    with _lock:
        if arena not in _arenas:
            _arenas[arena] = _Arena()
            threading.Thread(target=_leave_when_idle, args=[arena], daemon=True).start()
        _arenas[arena].busy += 1
        return _arenas[arena]


def _leave_when_idle(arena: str) -> None:
    while True:
        time.sleep(1)
        with _lock:
            if not (held := _arenas.get(arena)):
                return
            if not held.busy and time.monotonic() - held.last_used > _IDLE_TIME:
                del _arenas[arena]
                break
    held.pool.close()


def _with_local_paths(entrant: Entrant, pool: WorkerPool) -> Entrant:
    command = entrant.command
    if entrant.is_interpreted:
        if not (program := local_equivalent(command[0])):
            raise ArenaError(f"There is no program {Path(command[0]).name} for {entrant.label}.")
        command = (program, *command[1:])
    return evolve(entrant, command=command, folder=pool.copies[str(entrant.folder)])


def _run_unless_cancelled(arena: str, pool: WorkerPool, task: Task, worker: Any) -> Reply:
    """Run a task and poll for cancellation, since Dask never stops a task that is running."""
    state = worker.state.tasks[worker.get_current_task()]
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(pool.run, task)
        while not wait([future], 0.5).done:
            if state.state == "cancelled" or worker.status.name in ("closing", "closed"):
                leave(arena)
        return future.result()
