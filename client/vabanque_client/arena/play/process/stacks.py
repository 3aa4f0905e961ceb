"""This module makes a hung entrant write its stack and exit, and reads that stack.

On Linux, Python, Java and Node each do so on a signal. On macOS Python's would open a crash report,
and Windows has no such signals. There a class is asked by closing its standard input, and other
programs are not.
"""

import faulthandler
import os
import re
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from vabanque_system.parent_pipe import take_from_stdin

BY_PIPE = sys.platform != "linux"
_PYTHON_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)
_OURS = re.compile(r"^<frozen|[/\\](trio|vabanque_client|importlib)[/\\]|runpy\.py$")
_JAVA_OR_NODE = re.compile(r'^(?:"main" |KEYBOARD_INTERRUPT).*\n((?:[ \t].*\n)*)', re.MULTILINE)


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
    """Signal the first Python, Java or Node in a process tree. Return False if there is none."""
    if sys.platform == "linux":
        import resource

        from . import usage  # imported late, to keep the start of each class quick
        from .executables import is_python

        # Java plays on after it has written its stacks. Node needs --trace-sigint.
        others = {"java": [signal.SIGQUIT, signal.SIGTERM], "node": [signal.SIGINT]}
        with suppress(OSError):
            for each in usage.process_tree(pid):
                program = Path(f"/proc/{each}/exe").readlink()
                if signals := [signal.SIGABRT] if is_python(program) else others.get(program.name):
                    with suppress(OSError, ValueError):  # a limit of 1 keeps crash reporters away
                        resource.prlimit(each, resource.RLIMIT_CORE, (1, 1))
                    for number in signals:
                        os.kill(each, number)
                    return True
    return False


def read_stack(dump: bytes) -> list[str]:
    """Return the main thread's frames, as lines in the order of that language's own tracebacks."""
    text = dump.decode(errors="replace").replace("\r", "")
    if main := _JAVA_OR_NODE.search(text):
        return [line for line in main[1].splitlines() if line.split()[:1] == ["at"]]
    threads = text.partition("C stack trace")[0]  # which Python 3.14 adds
    frames = _PYTHON_FRAME.findall(threads.split("(most recent call first)")[-1])
    while frames and _OURS.search(frames[-1][0]):
        frames.pop()
    return [f'  File "{file}", line {line}, in {name}' for file, line, name in reversed(frames)]
