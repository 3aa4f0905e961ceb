"""This module measures a process tree's memory and threads: by /proc on Linux, else by psutil."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

MB = 1024 * 1024


class ResourceUsage(NamedTuple):
    """This class holds a process tree's memory in bytes, and its total number of threads."""

    memory: int
    threads: int


class SandboxContents(NamedTuple):
    """This class names what to measure in a sandbox: its process tree's root and temp folders."""

    pid: int
    temp_folders: Sequence[int]  # as open descriptors


if sys.platform == "linux":
    _FIGURE = re.compile(rb"\n((?:Vm|Rss|Pss_|Threads)\w*):\s+(\d+)")
    _SHARED = re.compile(rb"^(\w+)-(\w+) ...s (\w+) \S+ (\d+) +/dev/zero", re.MULTILINE)
    _INODE_BYTES = 1024

    def process_tree(pid: int) -> list[int]:
        """Return the ids of a process and its descendants."""
        found = [pid]
        for each in found:
            with suppress(OSError):
                for thread in os.listdir(f"/proc/{each}/task"):  # noqa: PTH208
                    found += map(int, _read(each, f"task/{thread}/children").split())
        return found

    def measure(pid: int, cap: float, inside: SandboxContents | None = None) -> ResourceUsage:
        """Measure a process tree. Shared pages are deduplicated only above `cap`, as it is slow."""
        pids = process_tree(inside.pid)[1:] if inside else process_tree(pid)
        rows = {each: _figures(each, "status") for each in pids}

        def total(*names: bytes) -> int:
            return sum(row.get(name, 0) for row in rows.values() for name in names)

        def largest(name: bytes) -> int:
            return max((row.get(name, 0) for row in rows.values()), default=0)

        files = sum(map(_stored_bytes, inside.temp_folders)) if inside else 0
        # A shared mapping keeps pages that its process has dropped, so its whole size counts.
        mapped = _mapped_bytes(pids) if inside else 0

        def memory(private: bytes, shared: bytes) -> int:
            kb = total(private, b"VmSwap", b"VmPTE") + largest(b"RssFile")
            return 1024 * kb + max(1024 * total(shared), mapped + files)

        now = memory(b"RssAnon", b"RssShmem")
        if now > cap and len(rows) > 1:
            for each, row in rows.items():
                row[b"Pss_Anon"], row[b"Pss_Shmem"] = (
                    row.get(b"RssAnon", 0),
                    row.get(b"RssShmem", 0),
                )
                row.update(_figures(each, "smaps_rollup"))
            now = memory(b"Pss_Anon", b"Pss_Shmem")
        return ResourceUsage(max(now, 1024 * largest(b"VmHWM")), total(b"Threads"))

    def _figures(pid: int, file: str) -> dict[bytes, int]:
        return {name: int(value) for name, value in _FIGURE.findall(_read(pid, file))}

    def _mapped_bytes(pids: Sequence[int]) -> int:
        sizes: dict[bytes, int] = {}
        for pid in pids:
            maps = _read(pid, "maps")
            for start, end, offset, inode in _SHARED.findall(maps) if b"/dev/zero" in maps else []:
                size = int(offset, 16) + int(end, 16) - int(start, 16)
                sizes[inode] = max(size, sizes.get(inode, 0))
        return sum(sizes.values())

    def _stored_bytes(folder: int) -> int:
        disk = os.fstatvfs(folder)
        inodes = disk.f_files - disk.f_ffree
        return (disk.f_blocks - disk.f_bfree) * disk.f_frsize + inodes * _INODE_BYTES

    def _read(pid: int, file: str) -> bytes:
        try:
            with open(f"/proc/{pid}/{file}", "rb", buffering=0) as opened:  # noqa: PTH123
                return opened.read()
        except OSError:  # it has just ended
            return b""

else:
    import psutil

    def process_tree(pid: int) -> list[int]:
        try:
            return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
        except psutil.Error:
            return [pid]

    def measure(pid: int, cap: float, inside: SandboxContents | None = None) -> ResourceUsage:
        memory = threads = 0
        for each in process_tree(pid):
            with suppress(psutil.Error):
                process = psutil.Process(each)
                memory += process.memory_info().rss
                threads += process.num_threads()
        return ResourceUsage(memory, threads)
