"""This module chooses the files that a sandbox shows: the system's programs, and interpreters."""

import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from ..process.executables import is_python

# Not all of /usr, since people keep their work in /usr/src and /usr/local.
_SYSTEM = (
    "bin lib lib64 usr/bin usr/lib usr/lib64 usr/libexec usr/share usr/local/bin usr/local/lib "
    "etc/ld.so.cache etc/alternatives etc/java* etc/mono etc/crypto-policies etc/fonts "
    "etc/matplotlibrc etc/os-release etc/protocols etc/services etc/ssl/certs/java etc/pki/java "
    # Without it `ctypes.util.find_library`, which Trio calls as it loads, runs the C compiler.
    "sbin/ldconfig*"
)
_PACKAGES = ("vabanque", "vabanque_client", "vabanque_protocol", "vabanque_system")
_LINKS_FOLLOWED = 10


@lru_cache(maxsize=256)
def mounts(interpreters: tuple[Path, ...], hidden: frozenset[Path]) -> list[str]:
    """Return bubblewrap's mount arguments. `hidden` paths are covered even inside a mount."""
    system = [path for pattern in _SYSTEM.split() for path in Path("/").glob(pattern)]
    links = [path for path in system if path.is_symlink() and path.parent == Path("/")]
    wanted = [*system, *_installation(Path(sys.executable)), *_libraries()]
    wanted.append(Path(sys.base_prefix, sys.platlibdir))
    wanted += [path for each in interpreters for path in _installation(each)]
    shown = {path for path in wanted if path.exists() and not _is_within(path, links)}
    arguments: list[str | Path] = [
        word for link in links for word in ("--symlink", link.readlink(), link)
    ]
    outermost = sorted(path for path in shown if not _is_within(path.parent, shown))
    # bubblewrap would make the folders above them for their owner alone.
    for folder in sorted({path.parent for path in outermost}):
        arguments += ["--dir", folder]
    for path in outermost:
        source = path.resolve()
        # A link costs less than a mount, and Python finds its library by following one.
        if path.is_symlink() and _is_within(source, shown):
            arguments += ["--symlink", source, path]
            continue
        arguments += ["--ro-bind", path, path]
        for secret in hidden:
            if source in secret.parents and not _is_within(secret.parent, hidden):
                arguments += _cover(secret, path / secret.relative_to(source))
    return list(map(str, arguments))


def python_path() -> str:
    """Return a PYTHONPATH for libraries that were found by variables or a home folder."""
    roots = [path.parent if path.name in _PACKAGES else path for path in _libraries()]
    own = [Path(sys.prefix), Path(sys.base_prefix)]
    return os.pathsep.join(dict.fromkeys(str(root) for root in roots if not _is_within(root, own)))


def _installation(program: Path) -> Iterator[Path]:
    """Yield a program, each symbolic link on the way to it, and the libraries beside each."""
    for _ in range(_LINKS_FOLLOWED):
        yield program
        prefix = program.parent.parent
        if program.parent.name == "bin" and prefix != Path.home():
            yield from (prefix / name for name in ("lib", "lib64", "pyvenv.cfg", "share/zoneinfo"))
            if (prefix / "release").is_file():  # a JDK, with its compiler and its security settings
                yield from (prefix / name for name in ("bin", "conf", "jre", "release"))
            yield from (each for each in program.parent.glob("python*") if is_python(each))
        if not program.is_symlink():
            break
        program = Path(os.path.normpath(program.parent / program.readlink()))
    if program != program.resolve():
        yield from _installation(program.resolve())


@lru_cache
def _libraries() -> list[Path]:
    """Return the library folders. An editable checkout is left out, as it may hold submissions."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    specs = [importlib.util.find_spec(name) for name in _PACKAGES]
    packages = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    return [*folders, *packages]


def _cover(secret: Path, place: Path) -> list[str | Path]:
    if secret.is_dir():
        return ["--tmpfs", place, "--remount-ro", place]
    return ["--ro-bind", "/dev/null", place] if secret.exists() else []


def _is_within(path: Path, folders: Iterable[Path]) -> bool:
    return not {path, *path.parents}.isdisjoint(folders)
