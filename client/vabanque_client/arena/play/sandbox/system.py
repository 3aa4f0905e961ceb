"""This module makes up what programs expect of a system: a user, a host, a time zone and cores."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ..process.executables import is_python
from .mounts import python_path

HOST = "sandbox"
LINKS = {"/var/tmp": "/tmp", "/etc/localtime": "/usr/share/zoneinfo/UTC"}
_USER, _HOME = "bot", "/tmp"
# Pools start a process or thread for each core, and on a large machine would pass their limit.
_CORES = min(4, os.cpu_count() or 1)


def files(user: int, group: int) -> dict[str, str]:
    """Return the text of each file, by its path. None of them tells of the real machine's users."""
    return {
        "/etc/passwd": f"{_USER}:x:{user}:{group}:{_USER}:{_HOME}:/bin/sh\n",
        "/etc/group": f"{_USER}:x:{group}:\n",
        # Without ::1, since the arena listens on IPv4 and some programs try only one address.
        "/etc/hosts": f"127.0.0.1 localhost {HOST}\n",
        "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
        "/sys/devices/system/cpu/online": f"0-{_CORES - 1}\n",  # the C library counts by this
    }


def variables(program: Path, interpreters: Sequence[Path]) -> dict[str, str]:
    """Return the environment for a program. The folders of `interpreters` are on its PATH."""
    python = Path(sys.executable).parent
    own = [str(each.parent) for each in interpreters if each.parent != Path("/usr/bin")]
    path = dict.fromkeys([str(python), *own, "/usr/local/bin", "/usr/bin", "/bin"])
    chosen = {
        "PATH": os.pathsep.join(path),
        "HOME": _HOME,
        "USER": _USER,
        "LOGNAME": _USER,
        "SHELL": "/bin/sh",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "TMPDIR": "/tmp",
        "OMP_NUM_THREADS": "1",
        "JAVA_TOOL_OPTIONS": f"-XX:ActiveProcessorCount={_CORES}",
        "PYTHONDONTWRITEBYTECODE": "1",  # each try would fail, as the source is read-only
    }
    # A script may start the arena's Python too, but another Python has libraries of its own.
    if python_path() and (program.parent == python or not is_python(program)):
        chosen["PYTHONPATH"] = python_path()
    return chosen
