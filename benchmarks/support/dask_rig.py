"""This module runs a real Dask scheduler and workers on loopback, for benchmarks and tests."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

_DASK = (sys.executable, "-m", "dask")
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class DaskCluster:
    """This is a Dask scheduler and its workers, as subprocesses that run and log in `folder`."""

    def __init__(self, folder: Path, env: Mapping[str, str] | None = None) -> None:
        self._folder, self._env = folder, env
        self._log = folder / "dask.log"
        self._processes: list[subprocess.Popen[bytes]] = []
        self._workers = 0
        file = folder / "scheduler.json"
        flags = ("--port", "0", "--scheduler-file", file)
        try:
            self.scheduler = self._start(*_DASK, "scheduler", *flags)
            self._await("Scheduler at", 1)
            while not (file.exists() and file.read_text().endswith("}")):
                time.sleep(0.05)
            self.address: str = json.loads(file.read_text())["address"]
        except BaseException:  # such as Ctrl-C, while no caller can close it yet
            self.close()
            raise

    def add_worker(self, prefix: Sequence[str] = ()) -> "subprocess.Popen[bytes]":
        """Start a worker of one thread, and wait until it has joined."""
        flags = ("--nthreads", "1", "--no-nanny", "--local-directory", self._folder)
        worker = self._start(*prefix, *_DASK, "worker", self.address, *flags)
        self._workers += 1
        self._await("Registered to", self._workers)
        return worker

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, *command: str | Path) -> "subprocess.Popen[bytes]":
        with self._log.open("a") as log:
            self._processes.append(
                subprocess.Popen(
                    [*command, *_LOOPBACK], stdout=log, stderr=log, cwd=self._folder, env=self._env
                )
            )
        return self._processes[-1]

    def _await(self, words: str, times: int) -> None:
        while self._log.read_text().count(words) < times:
            if self._processes[-1].poll() is not None:
                self.close()
                raise RuntimeError(self._log.read_text())
            time.sleep(0.05)
