"""This command runs the compatibility checks between today's code and each released commit."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

from ..releases import RELEASES, TODAY, Release, install_baseline
from . import api, clients, club, folders, tables
from .runner import Check, run_all

ONLY_1_0, SINCE_1_1 = RELEASES[:1], RELEASES[1:]
# An old release gets today's versions of these, so that any difference in arrays or names is ours.
SHARED_LIBRARIES = ("numpy", "gymnasium", "pettingzoo", "open_spiel")


class Row(NamedTuple):
    """This is a row of the table of checks. `check` is called with an old release and today's."""

    name: str  # `{}` stands for the old commit
    check: Callable[[Release, Release], None]
    commits: tuple[str, ...] = RELEASES
    swapped: bool = False  # today's release is the first argument

    def bind(self, old: Release) -> Check:
        return partial(self.check, TODAY, old) if self.swapped else partial(self.check, old, TODAY)


def both_ways(
    client: str, check: Callable[[Release, Release], None], commits: tuple[str, ...] = RELEASES
) -> list[Row]:
    """Return the two rows for a check whose arguments are a client's release and a server's."""
    return [
        Row(f"{{}}'s {client} on today's server", check, commits),
        Row(f"today's {client} on {{}}'s server", check, commits, swapped=True),
    ]


# The slowest come first, so that the processes finish together.
CHECKS = [
    Row("{}'s observations, from the same seeds", api.observations, SINCE_1_1),
    Row("{}'s terminal home folder and record, resumed", folders.home_folder),
    Row("{}'s terminal and bot through a pause, and its records", tables.paused_games),
    Row("{}'s review of a stand-in's moves", tables.review, SINCE_1_1),
    Row("{}'s league, continued", folders.league, SINCE_1_1),
    Row("{}'s club, killed and continued", club.stored_club, SINCE_1_1),
    Row("{}'s known servers, with their pins and tokens", folders.known_servers, SINCE_1_1),
    Row("{}'s club requests, with the same replies", club.requests, SINCE_1_1),
    *both_ways("vabanque-admin", club.admin_commands, SINCE_1_1),
    *both_ways("club screens", club.screens, SINCE_1_1),
    *both_ways("vabanque-bot", clients.bot_command),
    *both_ways("vabanque --plain", clients.terminal),
    *both_ways("examples/bot.py", clients.example_bot),
    *both_ways("clients with an invitation", clients.invitation, SINCE_1_1),
    Row("today's clients fall back to plain on {}'s server", clients.unencrypted, ONLY_1_0),
    Row("{}'s data folder, killed in mid-game, played to the end", folders.data_folder),
    Row("{}'s columns in the arena's CSV", folders.arena_csv),
    Row("an old bot, against {}'s vabanque package and today's", api.old_bot),
    Row("{}'s public names and their arguments", api.public_names),
    Row("{}'s commands and their flags", api.flags),
]


def install(scratch: Path, commit: str) -> Release:
    libraries = [
        f"{name}=={found.version}"
        for name in (SHARED_LIBRARIES if commit in SINCE_1_1 else ())
        for found in distributions(name=name)
    ]
    (scratch / commit).mkdir()
    return install_baseline(scratch / commit, commit, libraries)


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.compatibility", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the checks with all these in their name")
    words = parser.parse_args().words
    chosen = {
        name: (row, commit)
        for row in CHECKS
        for commit in row.commits
        if (name := row.name.format(commit)) and all(word in name for word in words)
    }
    if not chosen:
        sys.exit("No check has all of those words in its name.")
    commits = list({commit for _, commit in chosen.values()})
    with tempfile.TemporaryDirectory() as scratch:
        with ThreadPoolExecutor() as threads:
            installed = threads.map(partial(install, Path(scratch)), commits)
            old = dict(zip(commits, installed, strict=True))
        checks = {name: row.bind(old[commit]) for name, (row, commit) in chosen.items()}
        # One more than the cores, since a check often waits for its subprocesses.
        with ProcessPoolExecutor(min(8, (os.cpu_count() or 1) + 1)) as processes:
            run_all(checks, processes.map)


if __name__ == "__main__":
    main()
