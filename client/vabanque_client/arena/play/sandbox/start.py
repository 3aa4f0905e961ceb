"""This module sets up a sandbox, and starts one program in it."""

import errno
import json
import os
import resource
import shlex
import shutil
import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import trio

from vabanque_protocol import DEFAULT_PORT
from vabanque_protocol.text import printable
from vabanque_protocol.wire.address import Address

from ..job import MOST_THREADS, ArenaError, Confinement, Entrant
from ..process import usage
from ..process.executables import find, real_interpreter
from ..process.tree import Process
from ..process.variables import for_entrant
from . import system
from .mounts import mounts
from .network import listen_inside
from .seccomp import compiled_filter

ADDRESS = Address("127.0.0.1", DEFAULT_PORT)
_FOLDER = "/bot"
_TEMP_BYTES = 16 * 1024 * 1024
_NOBODY = 65534
_LONGEST_WORD = 32 * resource.getpagesize()  # Linux's MAX_ARG_STRLEN
_LEAVE_ROOT = ("setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups", "--")
# The kernel allows more processes than the arena does, so that the arena can see the excess.
_LIMITS = {resource.RLIMIT_NPROC: 2 * MOST_THREADS, resource.RLIMIT_NOFILE: 256}
_ISOLATION = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --new-session"


class Sandbox(NamedTuple):
    """This class holds the arena's handles on a running sandbox."""

    process: Process
    listener: socket.socket  # at `ADDRESS` in the sandbox's network
    inside: usage.SandboxContents


async def run_in_sandbox(
    command: Sequence[str], entrant: Entrant, confinement: Confinement, cleanup: ExitStack
) -> Sandbox:
    """Start a command in a new sandbox, which ends when `cleanup` is closed.

    A shell waits at a gate, its standard input, until the limits are set and the port is open.
    Raises `ArenaError` if the sandbox fails, and `OSError` if the command is to blame.
    """
    assert entrant.folder
    program = real_interpreter(command[0]) if entrant.is_interpreted else command[0]
    words = [*(_LEAVE_ROOT if _is_root() else ()), program, *command[1:]]
    if any(len(os.fsencode(word)) >= _LONGEST_WORD for word in words):
        raise OSError(errno.E2BIG, os.strerror(errno.E2BIG))
    interpreters = [Path(program)] if entrant.is_interpreted else []
    interpreters += _java_and_node() if entrant.command else []
    named = [Path(command[0])] if entrant.is_interpreted else []  # its libraries may lie beside it
    files = _files((*named, *interpreters), entrant.folder, confinement.hidden)
    variables = for_entrant(system.variables(Path(program), interpreters), confinement.memory_mb)
    try:
        gate, theirs = socket.socketpair()
        with gate:
            with theirs:
                process = await _start_bubblewrap(files, variables, gate, theirs, cleanup)
            with suppress(ConnectionError):
                gate.send(b"echo >&0\n")  # the shell answers once all is set up
                await trio.lowlevel.wait_readable(gate)
                if gate.recv(1):
                    # A thread keeps the other seats' starts from waiting for this one.
                    handles = await trio.to_thread.run_sync(_prepare, process, cleanup)
                    gate.sendall(os.fsencode(f"exec {shlex.join(words)} </dev/null\n"))
                    return Sandbox(process, *handles)
    except OSError as error:
        raise _failure(str(error)) from None
    raise _failure((await process.read(process.stderr)).decode(errors="replace"))


async def _start_bubblewrap(
    files: list[str],
    variables: dict[str, str],
    gate: socket.socket,
    stdin: socket.socket,
    cleanup: ExitStack,
) -> Process:
    bubblewrap = shutil.which("bwrap")
    if not bubblewrap:
        raise _failure("there is no program bwrap. Install the package bubblewrap")
    info, their_info = socket.socketpair()
    with info:
        with their_info, ExitStack() as handed:
            passed = [_readable(compiled_filter(), handed)]
            options = ["--seccomp", str(passed[0])]
            ids = (_NOBODY, _NOBODY) if _is_root() else (os.getuid(), os.getgid())
            for path, text in system.files(*ids).items():
                passed.append(_readable(text.encode(), handed))
                options += ["--perms", "0444", "--file", str(passed[-1]), path]
            # The limit on processes does not hold for root, so the entrant must be somebody else.
            if _is_root():
                passed.append(their_info.fileno())
                options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
                options += ["--info-fd", str(passed[-1]), "--userns-block-fd", "0"]
            line = [bubblewrap, *_ISOLATION.split(), *options, *files, "--", "/bin/sh", "-s"]
            process = Process(line, variables, None, stdin.fileno(), passed)
            cleanup.callback(process.close)
        if _is_root() and await _map_users(info):
            gate.send(b"\n")
    return process


def _readable(data: bytes, cleanup: ExitStack) -> int:
    """Return a descriptor from which these few bytes can be read."""
    ours, theirs = socket.socketpair()
    with ours:
        ours.sendall(data)
    return cleanup.enter_context(theirs).fileno()


def _prepare(process: Process, cleanup: ExitStack) -> tuple[socket.socket, usage.SandboxContents]:
    """Set the resource limits of the shell that waits at the gate, and open the sandbox's port."""
    _, first, waiting = usage.process_tree(process.pid)
    for limit, most in _LIMITS.items():
        _, allowed = resource.prlimit(waiting, limit)
        if allowed != resource.RLIM_INFINITY:
            most = min(most, allowed)
        resource.prlimit(waiting, limit, (most, most))
    # If the machine runs out of memory, the entrant goes first.
    Path(f"/proc/{waiting}/oom_score_adj").write_text("1000")
    if _is_root():  # to open /dev/stderr is to open the pipe again, which only its owner may
        for pipe in (process.stdout, process.stderr):
            os.fchown(pipe.fileno(), _NOBODY, _NOBODY)
    temp_folders = []
    for name in ("tmp", "dev/shm"):
        temp_folders.append(os.open(f"/proc/{waiting}/root/{name}", os.O_RDONLY))
        cleanup.callback(os.close, temp_folders[-1])
    listener = cleanup.enter_context(listen_inside(waiting, ADDRESS.port))
    return listener, usage.SandboxContents(first, temp_folders)


def _files(interpreters: tuple[Path, ...], folder: Path, hidden: frozenset[Path]) -> list[str]:
    temp = ["--perms", "1777", "--size", str(_TEMP_BYTES), "--tmpfs"]
    shown = mounts(interpreters, hidden)
    links = [link for link in system.LINKS if not any(word.startswith(link) for word in shown)]
    return [
        *("--proc", "/proc", "--dev", "/dev", *temp, "/dev/shm", *temp, "/tmp"),
        *shown,
        *("--dir", "/var"),
        *(word for link in links for word in ("--symlink", system.LINKS[link], link)),
        *("--ro-bind", str(folder), _FOLDER, "--chdir", _FOLDER, "--hostname", system.HOST),
        *("--remount-ro", "/dev", "--remount-ro", "/"),
    ]


@cache
def _java_and_node() -> list[Path]:
    """Return those that are on our PATH, since an entrant's script may start them by name."""
    return [Path(real_interpreter(found)) for name in ("java", "node") if (found := find(name))]


async def _map_users(info: socket.socket) -> bool:
    """Map all of our user ids into the new namespace. Return False if bubblewrap has failed."""
    text = b""
    while not text.rstrip().endswith(b"}"):
        await trio.lowlevel.wait_readable(info)
        if not (more := info.recv(4096)):
            return False
        text += more
    _write_maps(json.loads(text)["child-pid"])
    return True


def _write_maps(pid: int) -> None:
    for name in ("uid_map", "gid_map"):
        lines = [f"{ids.start} {ids.start} {len(ids)}\n" for ids in _known(name)]
        Path(f"/proc/{pid}/{name}").write_text("".join(lines))


@cache
def _known(name: str) -> list[range]:
    rows = [line.split() for line in Path("/proc/self", name).read_text().splitlines()]
    return [range(int(first), int(first) + int(count)) for first, _, count in rows]


def _is_root() -> bool:
    """Return whether we are really root. Root of a one-user namespace is an ordinary user."""
    return os.geteuid() == 0 and any(_NOBODY in ids for ids in _known("uid_map"))


def _failure(cause: str) -> ArenaError:
    last = (cause.strip().splitlines() or ["bubblewrap ended without a word"])[-1]
    return ArenaError(
        f"The sandbox cannot start: {printable(last).rstrip('.')}. "
        "docs/sandbox.md says what it needs."
    )
