"""This program runs an entrant that is a Python class. It takes FILE CLASS [ADDRESS ROOM SEAT].

Without the last three it only loads the class and makes one bot of it.
"""

import gc
import os
import sys
from pathlib import Path

from ....bots import loading
from . import stacks

# These exit statuses tell how the loading went. A bot that gives up may well exit with 0.
LOADED, NOT_FOUND = 86, 66


def main(file: str, name: str, *where: str) -> None:
    if stacks.BY_PIPE:
        stacks.answer_by_pipe()
    # A bot in src/ may import from the folder that it runs in, as by `from src import helper`.
    if Path.cwd() in Path(file).absolute().parents[1:]:
        sys.path.append(str(Path.cwd()))
    if where:
        from ....bots import launch  # it loads Trio, which would double the time of a load check

        address, room, seat = where
        launch.main(
            [address, "--room", room, "--seat", seat, f"--strategy={file}:{name}"], quiet=True
        )
        return
    gc.set_threshold(100_000)  # what imports make is no garbage
    status = LOADED
    try:
        loading.policy_of(loading.load(Path(file), name))
    except (loading.NoSuchBot, loading.BotCrashed) as error:
        print(f"\n{error}", file=sys.stderr, flush=True)
        status = NOT_FOUND if isinstance(error, loading.NoSuchBot) else 1
    os._exit(status)  # do not wait for threads that the bot has started


if __name__ == "__main__":
    main(*sys.argv[1:])
