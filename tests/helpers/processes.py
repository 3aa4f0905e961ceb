"""The installed commands as real processes, and the real server on a thread."""

import os
import subprocess
import sys
import sysconfig
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import trio

from tests.helpers.forked import ENTRY_POINTS, Forked, can_fork, run_forked
from vabanque_server.app import App
from vabanque_server.clock import Clock
from vabanque_server.identity import own_identity
from vabanque_server.net.listener import listen
from vabanque_server.net.site import Site
from vabanque_server.settings import Settings
from vabanque_server.storage.store import Store

if sys.platform != "linux":
    import psutil

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
SITE = Site("Den", frozenset({"club.example"}), False, False, lambda: "http://192.0.2.9:7531/")
_TIMEOUT = 100

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def command(name):
    return str(Path(sysconfig.get_path("scripts")) / name)


def run(name, *args, first="", **more):
    """Forked where it can be, which is far cheaper. `first` is code to run in its process."""
    if can_fork(name) and more.keys() <= {"input"} and len(more.get("input", "")) < 10_000:
        return run_forked(name, args, _TIMEOUT, first=first, **more)
    if first:
        script = f"{first}\nfrom {ENTRY_POINTS[name].module} import main\nmain()"
        return run_installed("python", "-c", script, *args, **more)
    return run_installed(name, *args, **more)


def run_installed(name, *args, **more):
    more = {"capture_output": True, "encoding": "utf-8", "timeout": _TIMEOUT, **more}
    return subprocess.run([command(name), *map(str, args)], **more)


def start(name, *args, stderr=sys.__stderr__, **more):
    """Its output is piped, as text. It is forked unless more of `Popen`'s options are given."""
    if can_fork(name) and not more:
        return Forked(name, args, stderr)
    more = {"stdout": subprocess.PIPE, "stderr": stderr, "encoding": "utf-8", **more}
    return subprocess.Popen([command(name), *map(str, args)], **more)


def with_limit(folder, name, value):
    """An environment in which a command has another value for one of the protocol's limits."""
    code = f"from vabanque_protocol import limits\nlimits.{name} = {value}"
    (folder / "sitecustomize.py").write_text(code)
    return {**os.environ, "PYTHONPATH": str(folder)}


def kill(process):
    """Waits for its end. On Windows a command is a launcher, whose Python ends a moment later."""
    family = []
    if sys.platform == "win32" and process.poll() is None:
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    if family:
        psutil.wait_procs(family, 20)


def children(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def ends(pid):
    """Waits for a process that is not our child."""
    if sys.platform != "linux":
        with suppress(psutil.NoSuchProcess):
            return not psutil.wait_procs([psutil.Process(pid)], 20)[1]
        return True
    deadline = time.monotonic() + 20
    with suppress(FileNotFoundError, ProcessLookupError):  # many builds lack os.pidfd_open
        while Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z":
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    return True


class ServerProcess:
    """`vabanque-server`, on loopback."""

    def __init__(self, data, *flags, port=0, **more):
        self.data, self.flags = data, flags
        self.log_file = data.with_suffix(".log")
        where = ["--host", "127.0.0.1", "--port", str(port), "--data", str(data)]
        where += [] if "--discovery-port" in flags else ["--no-discovery"]
        with self.log_file.open("a") as log:
            self.process = start("vabanque-server", *where, *flags, stderr=log, **more)
        self.first_line = self.process.stdout.readline()
        assert "listening on" in self.first_line, self.log
        self.banner = self.first_line
        while "Ctrl-C" not in self.banner:
            self.banner += self.process.stdout.readline()
        self.fingerprint = self.banner.partition("Fingerprint: ")[2][:64]
        self.port = int(self.first_line.rpartition(":")[2])
        self.address = f"127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8")

    def kill(self):
        kill(self.process)
        self.process.stdout.close()

    def restart(self):
        self.kill()
        self.__init__(self.data, *self.flags, port=self.port)

    def children(self):
        return children(self.process.pid)


@contextmanager
def server_thread(data, rng=None, site=None, **settings):
    """The real service on real sockets, in this process, so that a test can choose the deals."""
    ready, state = threading.Event(), {}

    async def main():
        store = Store(data)
        (listener,) = listen("127.0.0.1", 0)
        clock = Clock(time.monotonic, time.time)
        app = App(store, clock, Settings(**settings), own_identity(store), rng)
        with trio.CancelScope() as scope, listener:
            token = trio.lowlevel.current_trio_token()
            state.update(port=listener.getsockname()[1], scope=scope, token=token)
            ready.set()
            await app.serve([listener], site)
        store.close()

    thread = threading.Thread(target=trio.run, args=(main,))
    thread.start()
    assert ready.wait(30)
    try:
        yield state["port"]
    finally:
        state["token"].run_sync_soon(state["scope"].cancel)
        thread.join()
