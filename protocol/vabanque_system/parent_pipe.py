"""This module handles the pipe on standard input that brings a subprocess data from its parent."""

import os


def take_from_stdin() -> int:
    """Move standard input to a new file descriptor, and put the null device in its place.

    While a thread blocks on standard input, Windows blocks every other call that touches it.
    Loading a library such as numpy touches it, and so does starting a subprocess.
    """
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return pipe
