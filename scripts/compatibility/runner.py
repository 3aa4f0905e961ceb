"""This module runs checks, each in an empty current folder, and reports on them."""

import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import chdir

Check = Callable[[], None]


def run_all(checks: Mapping[str, Check], mapper: Callable[..., Iterable[bool]] = map) -> None:
    """Print a line for each check, and exit with 1 if any failed.

    To run checks side by side, pass a process pool's `map`. Threads would share a current folder.
    """
    passed = list(mapper(_run, checks, checks.values()))
    print(f"{sum(passed)} of {len(passed)} checks passed.")
    sys.exit(0 if all(passed) else 1)


def _run(name: str, check: Check) -> bool:
    # Not every code page has this name. Windows may still hold a killed server's files.
    folder = tempfile.TemporaryDirectory(" Zoë ♠", ignore_cleanup_errors=True)
    start = time.monotonic()
    try:
        with folder, chdir(folder.name):
            check()
    except Exception:
        print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok      {name} ({time.monotonic() - start:.0f} s)", flush=True)
    return True
