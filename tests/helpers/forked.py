"""Our commands as real processes that are forked with their imports done.

Imports are most of a short run's cost, and the tests start hundreds of commands. All else is as
from a shell: the entry point, arguments, environment, folder, streams, signals and exit status.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from multiprocessing import reduction

ENTRY_POINTS = {entry.name: entry for entry in distribution("vabanque").entry_points}
# With the module to import ahead.
_FORKED = {
    "vabanque": "vabanque_client.terminal.cli",
    "vabanque-admin": "vabanque_server.admin.cli",
    "vabanque-arena": "vabanque_client.arena.cli",
    "vabanque-bot": "vabanque_client.bots.cli",
    "vabanque-server": "vabanque_server.cli",
}
_IMPORTED = [*_FORKED.values(), "vabanque", "cryptography.x509", "chardet", __name__]


def can_fork(name):
    return sys.platform == "linux" and name in _FORKED


class _Stream:
    """An open file that reaches the child as a descriptor."""

    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return _detached, (reduction.DupFd(self.file.fileno()),)


def _detached(duplicate):
    return duplicate.detach()


def _main(name, args, environment, descriptors, first):
    """multiprocessing has set the folder, and will turn an exception into an exit status."""
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)  # the old one was seekable
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = [name, *args]
    multiprocessing.current_process().daemon = False  # or a bot could start no pool
    exec(first, {})
    sys.exit(ENTRY_POINTS[name].load()())


class Forked:
    """Owns one command's process and the pipe from its output, as `subprocess.Popen` does."""

    def __init__(self, name, args, stderr, stdout=None, input="", first=""):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_IMPORTED)
        stdin, typist = _pipe()
        with typist:  # a pipe holds 64 KiB, and `run` sends no more this way
            typist.write(input)
        self.stdout, output = (None, stdout) if stdout else _pipe()
        streams = [_Stream(file) for file in (stdin, output, stderr)]
        self.args = [name, *map(str, args)]
        self._process = context.Process(
            target=_main, args=(name, self.args[1:], dict(os.environ), streams, first), daemon=True
        )
        self._process.start()
        self.pid = self._process.pid
        stdin.close()
        if self.stdout:
            output.close()

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()


def run_forked(name, args, timeout, **more):
    """As `subprocess.run`, with the output captured as text."""
    with _scratch() as stdout, _scratch() as stderr:
        process = Forked(name, args, stderr, stdout, **more)
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(process.args, status, stdout.read(), stderr.read())


def _pipe():
    reading, writing = os.pipe()
    return os.fdopen(reading, encoding="utf-8"), os.fdopen(writing, "w", encoding="utf-8")


def _scratch():
    return tempfile.TemporaryFile("w+", encoding="utf-8")
