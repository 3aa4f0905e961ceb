"""The arena's side of `--cluster` submits tasks to a Dask scheduler."""

import asyncio
import hashlib
import io
import logging
import secrets
import sys
import threading
import time
import warnings
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from vabanque_protocol import __version__
from vabanque_protocol.text import printable

from . import cluster_task
from .archives import pack, portable
from .job import ArenaError, Entrant, Reply, Task, from_json, to_json

_MOST_MB = 64
_PORT = 8786
_CONNECT_TIME, _FETCH_TIME, _LEAVE_TIME = 10, 20, 5
_ATTEMPTS = 5  # per game. Within each, Dask itself survives the loss of three workers


class ClusterBackend:
    """This thread-safe `Backend` runs tasks on a Dask cluster, and caches entrants' archives."""

    def __init__(self, address: str) -> None:
        """Connect to the scheduler. Raises `ArenaError`."""
        self._address = printable(address)
        self._dask = _import_dask()
        self._id = secrets.token_hex(8)
        self._names: dict[tuple[Path, ...], str] = {}
        self._archives: dict[str, bytes] = {}
        self._lock = threading.Lock()
        self._threads, self._counted_at = -1, -1.0
        self._is_closed = False
        if not address:
            raise ArenaError("--cluster needs the address that `dask scheduler` prints.")
        if not address.rpartition(":")[2].isdecimal():
            address = f"{address}:{_PORT}"
        try:
            # A client that fails to connect leaves a traceback at exit, so this goes first.
            asyncio.run(_check_scheduler(self._dask, address))
            self._client = self._dask.Client(address, timeout=_CONNECT_TIME, set_as_default=False)
        except Exception as error:  # Dask has no one class for a bad address
            cause = printable(str(error) or type(error).__name__).rstrip(".")
            raise ArenaError(
                f"No Dask scheduler answers at {self._address} ({cause}). "
                "Give the address that `dask scheduler` prints."
            ) from None

    def slots(self) -> int:
        """Return the current number of worker threads, or 1 while there are none."""
        if time.monotonic() - self._counted_at > 1:
            before, self._counted_at = self._threads, time.monotonic()
            with suppress(Exception):  # the tasks find out that the scheduler is lost
                self._threads = sum(
                    self._client.sync(
                        self._client.scheduler.ncores, callback_timeout=_CONNECT_TIME
                    ).values()
                )
            if before and not self._threads:
                advice = f"Waiting for one: run `dask worker {self._address}`"
                print(f"The cluster has no workers. {advice}.", file=sys.stderr)
        return max(1, self._threads)

    def run(self, task: Task) -> Reply:
        """Run a task on a worker, and send it the archives that it lacks. Raises `ArenaError`."""
        hidden = task.confinement.hidden
        text = to_json(task.with_entrants(lambda entrant: self._packed(entrant, hidden)))
        answer = self._submit(text, {}, None)
        archives: dict[str, bytes] = {}
        while "missing" in answer:
            archives |= {name: self._archives[name] for name in answer["missing"]}
            answer = self._submit(text, archives, answer["worker"])
        return from_json(Reply, answer["reply"])

    def close(self) -> None:
        self._is_closed = True
        # A worker that misses this ends its games when it sees them cancelled.
        with suppress(Exception):
            self._client.run(
                asyncio.to_thread,
                cluster_task.leave,
                self._id,
                on_error="ignore",
                callback_timeout=_LEAVE_TIME,
            )
        with suppress(Exception):
            self._client.close(timeout=_LEAVE_TIME)

    def _packed(self, entrant: Entrant, hidden: frozenset[Path]) -> Entrant:
        with self._lock:
            if entrant.files not in self._names:
                archive = io.BytesIO()
                pack(entrant, hidden, _MOST_MB, archive)
                name = self._names[entrant.files] = hashlib.sha256(archive.getvalue()).hexdigest()
                self._archives[name] = archive.getvalue()
        return evolve(portable(entrant), folder=Path(self._names[entrant.files]))

    def _submit(self, text: str, archives: dict[str, bytes], worker: str | None) -> dict[str, Any]:
        where = {"workers": [worker], "allow_other_workers": True} if worker else {}
        for _ in range(_ATTEMPTS):
            try:
                arguments = self._id, __version__, text, archives
                future = self._client.submit(cluster_task.run, *arguments, pure=False, **where)
                while not self._is_closed:
                    with suppress(TimeoutError):
                        return dict(future.result(timeout=_FETCH_TIME if future.done() else 1))
                break
            except Exception as error:  # whatever the scheduler or a worker raised
                if self._client.status != "running":
                    raise ArenaError(f"The scheduler at {self._address} is lost.") from None
                if isinstance(error, self._dask.KilledWorker | CancelledError | OSError):
                    continue
                cause = printable(f"{type(error).__name__}: {error}"[:200])
                raise ArenaError(
                    f"The cluster cannot run a game ({cause}). Install the same vabanque and "
                    "Python on the scheduler and on every worker."
                ) from None
        raise ArenaError("The cluster lost the same game again and again.")


async def _check_scheduler(dask: Any, address: str) -> None:
    """Raise an exception unless a Dask scheduler answers at the address."""
    security = dask.Security().get_connection_args("client")
    async with dask.rpc(address, connection_args=security, timeout=_CONNECT_TIME / 2) as peer:
        identity = await asyncio.wait_for(peer.identity(), _CONNECT_TIME)
    if identity["type"] != "Scheduler":
        raise ValueError(f"that is a {identity['type']}")


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise ArenaError(
            '--cluster needs Dask. In vabanque\'s folder, run: pip install ".[cluster]"'
        ) from None
    # Silence the tracebacks of errors that we report ourselves, and warnings of large archives.
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")
    return distributed
