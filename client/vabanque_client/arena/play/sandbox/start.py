"""Starts one program in a sandbox of its own."""

import errno
import json
import os
import shutil
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import trio

from vabanque_protocol import DEFAULT_PORT
from vabanque_protocol.text import printable
from vabanque_protocol.wire.address import Address

from ..job import ArenaError, Entrant
from ..processes import PYTHON_VARIABLES, Process
from ..programs import behind_shim
from ..task import MOST_TASKS
from .mounts import mounts, python_path
from .seccomp import compiled_filter

ADDRESS = Address("127.0.0.1", DEFAULT_PORT)
_HOME = "/bot"
_TEMP_BYTES = 16 * 1024 * 1024
_NOBODY = 65534
_PYTHON = os.path.realpath(sys.executable)
_ENTRY = Path(__file__).with_name("entry.py")
_ISOLATION = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --new-session"


async def start(
    command: Sequence[str], entrant: Entrant, hidden: frozenset[Path], cleanup: ExitStack
) -> tuple[Process, socket.socket, list[int]]:
    """The process, the listener at `ADDRESS` in its network, and descriptors of its temp folders.

    Raises `ArenaError` if the sandbox fails, and `OSError` if the program in it does.
    """
    assert entrant.folder
    command = [behind_shim(command[0]), *command[1:]]
    files = _files(Path(command[0]) if entrant.is_interpreted else None, entrant.folder, hidden)
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with ours:
        with theirs:
            try:
                process = await _start_bubblewrap(command, files, theirs.fileno(), cleanup)
            except OSError as error:
                if error.errno == errno.E2BIG:  # the entrant's command is too long
                    raise
                raise _failure(str(error)) from None
        await trio.lowlevel.wait_readable(ours)
        _, fds, _, _ = socket.recv_fds(ours, 16, 3)
        if not fds:
            raise _failure((await process.read(process.stderr)).decode(errors="replace"))
        listener = cleanup.enter_context(socket.socket(fileno=fds[0]))
        for fd in fds[1:]:
            cleanup.callback(os.close, fd)
        await trio.lowlevel.wait_readable(ours)
        if number := ours.recv(16):
            raise OSError(int(number), f"in the sandbox: {os.strerror(int(number))}")
    return process, listener, fds[1:]


async def _start_bubblewrap(
    command: Sequence[str], files: Sequence[str], channel: int, cleanup: ExitStack
) -> Process:
    bubblewrap = shutil.which("bwrap")
    if not bubblewrap:
        raise _failure("there is no program bwrap. Install the package bubblewrap")
    with ExitStack() as pipes:
        rules, rules_end = _pipe(pipes)
        os.write(rules_end, compiled_filter())
        (info_end, info), (block, block_end) = _pipe(pipes), _pipe(pipes)
        options, passed, user = ["--seccomp", str(rules)], [channel, rules], 0
        # The limit on processes does not hold for root, so the entrant must be somebody else.
        if _is_root():
            options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
            options += ["--info-fd", str(info), "--userns-block-fd", str(block)]
            passed, user = [*passed, info, block], _NOBODY
        # The hard limit is above the stated one, so that the arena can see that one exceeded.
        limits = map(str, (channel, ADDRESS.port, user, 2 * MOST_TASKS))
        entry = [_PYTHON, "-I", "-S", str(_ENTRY), *limits]
        process = Process(
            [bubblewrap, *_ISOLATION.split(), *options, *files, "--", *entry, *command],
            _variables(Path(command[0])),
            pass_fds=passed,
        )
        cleanup.callback(process.close)
        for fd in (rules_end, info):  # each reader waits for the end of its pipe
            os.dup2(rules, fd, inheritable=False)
        if user:
            await _map_users(info_end)
            os.write(block_end, b"\n")
    return process


def _files(interpreter: Path | None, folder: Path, hidden: frozenset[Path]) -> list[str]:
    temp = ["--perms", "1777", "--size", str(_TEMP_BYTES), "--tmpfs"]
    return [
        *("--proc", "/proc", "--dev", "/dev", *temp, "/dev/shm", *temp, "/tmp"),
        *mounts(interpreter, hidden),
        *("--ro-bind", str(folder), _HOME, "--chdir", _HOME, "--hostname", "sandbox"),
        *("--remount-ro", "/dev", "--remount-ro", "/"),
    ]


def _variables(program: Path) -> dict[str, str]:
    path = [str(Path(sys.executable).parent), "/usr/local/bin", "/usr/bin", "/bin"]
    variables = {"PATH": os.pathsep.join(path), "HOME": "/tmp", "USER": "bot", "LANG": "C.UTF-8"}
    # Numerical libraries start a thread for each core, and threads count as processes.
    variables |= {"OMP_NUM_THREADS": "1", **PYTHON_VARIABLES}
    if program.parent == Path(sys.executable).parent and python_path():
        variables["PYTHONPATH"] = python_path()
    return variables


async def _map_users(info: int) -> None:
    """Lets the new user namespace hold all of our users, so that `entry` can leave root."""
    text = b""
    while not text.rstrip().endswith(b"}"):
        await trio.lowlevel.wait_readable(info)
        if not (more := os.read(info, 4096)):
            return  # bubblewrap has failed, and says why
        text += more
    _write_maps(json.loads(text)["child-pid"])


def _write_maps(pid: int) -> None:
    for name in ("uid_map", "gid_map"):
        lines = [f"{ids.start} {ids.start} {len(ids)}\n" for ids in _known(name)]
        Path(f"/proc/{pid}/{name}").write_text("".join(lines))


@cache
def _known(name: str) -> list[range]:
    rows = [line.split() for line in Path("/proc/self", name).read_text().splitlines()]
    return [range(int(first), int(first) + int(count)) for first, _, count in rows]


def _is_root() -> bool:
    """Root in a namespace with no other user is an ordinary user to the kernel."""
    return os.geteuid() == 0 and any(_NOBODY in ids for ids in _known("uid_map"))


def _pipe(cleanup: ExitStack) -> tuple[int, int]:
    ends = os.pipe()
    for end in ends:
        cleanup.callback(os.close, end)
    return ends


def _failure(cause: str) -> ArenaError:
    last = (cause.strip().splitlines() or ["bubblewrap ended without a word"])[-1]
    return ArenaError(
        f"The sandbox cannot start: {printable(last).rstrip('.')}. "
        "docs/sandbox.md says what it needs."
    )
