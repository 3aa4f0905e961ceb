"""A Windows job object kills all that a process has started, even after the process has exited."""

import ctypes
import struct
import sys
from ctypes import wintypes

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION: the flags come after two times, and all else stays zero.
_LIMITS = struct.pack("qqI", 0, 0, _KILL_ON_CLOSE).ljust(struct.calcsize("qqINNINII6Q4N"), b"\0")

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class WindowsJob:
    """This job object wraps a process. Its processes die when it closes, or the arena exits."""

    def __init__(self, pid: int) -> None:
        """Create the job, and assign the process to it. Raises `OSError`."""
        self._handle = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        try:
            if not (
                _kernel.SetInformationJobObject(
                    self._handle, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS)
                )
                and _kernel.AssignProcessToJobObject(self._handle, process)
            ):
                error = ctypes.WinError(ctypes.get_last_error())
                _kernel.TerminateProcess(process, 1)
                self.close()
                raise error
        finally:
            _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)  # closing alone would give them the status 0
        _kernel.CloseHandle(self._handle)
