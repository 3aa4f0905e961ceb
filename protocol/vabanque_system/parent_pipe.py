"""The pipe by which a child process of ours hears from its parent."""

import os


def take_from_stdin() -> int:
    """Moves it to a descriptor of its own, for a thread to wait on. Standard input is then empty.

    While a thread waits on standard input, Windows holds up all else that touches it. Loading a
    library such as numpy does, and so does starting a program.
    """
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return pipe
