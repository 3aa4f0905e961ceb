"""This module lists the system calls that a sandbox refuses, and compiles them with libseccomp."""

import ctypes
import errno
import socket
import tempfile
from functools import cache

_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_MASKED_EQUAL = 7
_CLONE_NEWUSER = 0x10000000

# These fail with ENOSYS, so that a library falls back on others.
_MISSING = (
    # These hold memory that no process is charged for.
    "memfd_create memfd_secret shmget msgget semget mq_open io_uring_setup "
    # These reach what all namespaces share, or expose much of the kernel.
    "keyctl add_key request_key bpf perf_event_open userfaultfd ptrace "
    # In a user namespace of its own it could mount a tmpfs. A filter cannot see `clone3`'s flags.
    "unshare clone3"
)
# Refused where the first argument, under a mask, has a value.
_REFUSED = (("clone", _CLONE_NEWUSER, _CLONE_NEWUSER), ("socket", 0xFFFFFFFF, socket.AF_VSOCK))


class _Comparison(ctypes.Structure):
    """This class mirrors the C struct `scmp_arg_cmp` of libseccomp."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


@cache
def compiled_filter() -> bytes:
    """Return the seccomp filter as a BPF program. Raises `OSError`."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))

    def refuse(name: str, error: int, *when: _Comparison) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        conditions = (_Comparison * len(when))(*when)
        if library.seccomp_rule_add_array(context, _ERRNO | error, number, len(when), conditions):
            raise OSError(f"libseccomp cannot filter {name}")

    try:
        for name in _MISSING.split():
            refuse(name, errno.ENOSYS)
        for name, mask, value in _REFUSED:
            refuse(name, errno.EPERM, _Comparison(0, _MASKED_EQUAL, mask, value))
        with tempfile.TemporaryFile() as file:
            if library.seccomp_export_bpf(context, file.fileno()):
                raise OSError("libseccomp cannot write its filter")
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(context)
