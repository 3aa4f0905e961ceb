"""The limit on open files and sockets, which Windows does not have."""

import sys
from contextlib import suppress


def raise_descriptor_limit(wanted: int) -> int:
    """Returns how many of the wanted descriptors the process may now have."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    # macOS calls its hard limit infinite, yet refuses more than 10,240.
    for limit in (wanted, hard, 10_240):
        if soft < limit <= wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                return limit
    return soft
