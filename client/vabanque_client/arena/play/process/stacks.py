"""This module makes a hung Python entrant write its stack to standard error and exit.

On Linux any Python does so on SIGABRT. On macOS that would open a crash report, and Windows has no
such signal. There a class is asked by closing its standard input, and other programs are not.
"""

import faulthandler
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from vabanque_system.parent_pipe import take_from_stdin

BY_PIPE = sys.platform != "linux"


def answer_by_pipe() -> None:
    """Make this process dump its stack and exit when stdin closes, as when the arena ends."""
    pipe = take_from_stdin()

    def answer() -> None:
        with suppress(OSError):
            os.read(pipe, 1)
        faulthandler.dump_traceback(2)
        os._exit(1)

    threading.Thread(target=answer, daemon=True).start()


def ask_by_signal(pid: int) -> bool:
    """Send SIGABRT to the first Python in a process tree. Return False if there is none."""
    if sys.platform == "linux":
        import resource

        from . import usage  # imported late, to keep the start of each class quick
        from .executables import is_python

        with suppress(OSError):
            for each in usage.process_tree(pid):
                if is_python(Path(f"/proc/{each}/exe").readlink()):
                    with suppress(OSError, ValueError):  # a limit of 1 keeps crash reporters away
                        resource.prlimit(each, resource.RLIMIT_CORE, (1, 1))
                    os.kill(each, signal.SIGABRT)
                    return True
    return False
