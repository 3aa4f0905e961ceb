"""This module chooses the environment variables of the arena's workers and entrants."""

import os
from collections.abc import Mapping

# A notebook, an editor or a shell's profile sets these for its own display or debugger.
_NOT_INHERITED = {
    *("FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "PYTHON_COLORS"),
    *("PYTHONINSPECT", "PYTHONSAFEPATH", "PYTHONWARNINGS", "VSCODE_INSPECTOR_OPTIONS"),
}
_FOR_ENTRANTS = {
    "PYTHONUNBUFFERED": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONFAULTHANDLER": "1",
    "MPLBACKEND": "agg",  # a notebook's is not installed here, and a window would stop the bot
    "NO_COLOR": "1",
}
_BESIDE_HEAP_MB = 128  # for a JVM's or V8's code, stacks and young objects


def inherited() -> dict[str, str]:
    """Return our own variables, without those that would change how a program runs or prints."""
    return {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}


def for_entrant(given: Mapping[str, str], memory_mb: int | None) -> dict[str, str]:
    """Return `given` with the settings by which an entrant is logged and keeps to its memory."""
    options = {"NODE_OPTIONS": "--trace-sigint"}
    if memory_mb:
        # Both size their heaps by the machine, and would pass the limit on garbage alone.
        heap = max(memory_mb - _BESIDE_HEAP_MB, (memory_mb + 1) // 2)
        options["NODE_OPTIONS"] += f" --max-old-space-size={heap}"
        # Unlike -Xmx, this gives way to any -Xms in the entrant's own command.
        options["JAVA_TOOL_OPTIONS"] = (
            f"-XX:+IgnoreUnrecognizedVMOptions -XX:MaxRAM={heap}m"
            " -XX:MaxRAMPercentage=100 -XX:MinRAMPercentage=100"
        )
    joined = {name: f"{ours} {given.get(name, '')}".strip() for name, ours in options.items()}
    return {**given, **_FOR_ENTRANTS, **joined}
