"""This module checks the `vabanque` package and the commands' flags.

Most run the same script from `programs/` under both releases, and compare the JSON that it prints.
"""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from ..releases import Release
from .drivers import Player, Program, Server, output_of
from .expectations import expect, expect_kept
from .playing import expect_scores, open_room

PROGRAMS = Path(__file__).with_name("programs")
# In 62d7fc9 this constructor took private objects, so no program could call it.
_NOT_CONSTRUCTIBLE = {"vabanque.Position"}

Parameters = list[dict[str, str]]  # each has a name, a kind and perhaps a default


def old_bot(old: Release, today: Release) -> None:
    shutil.copy(PROGRAMS / "old_bot.py", "old_bot.py")
    expect_kept(_run(old, "old_bot.py"), _run(today, "old_bot.py"), "the seeded games")
    with Server(today) as server:
        watcher = Player(server, "Watcher")
        room = open_room(watcher, "vabanque", bots=2, sit=False)
        flags = ["--room", room, "--strategy", "old_bot.py:Searcher"]
        with Program(today, "vabanque-bot", server.address, *flags) as bot:
            expect_scores(bot, watcher)


def observations(old: Release, today: Release) -> None:
    expect_kept(_run(old, "observations.py"), _run(today, "observations.py"), "the arrays")


def public_names(old: Release, today: Release) -> None:
    before, after = _run(old, "names.py"), _run(today, "names.py")
    faults = [f"{name} is gone" for name in before if name not in after]
    for name in sorted((before.keys() & after.keys()) - _NOT_CONSTRUCTIBLE):
        if not accepts_old_calls(before[name], after[name]):
            faults.append(f"{name} took {before[name]}, and now takes {after[name]}")
    expect(not faults, "\n".join(faults))


def accepts_old_calls(old: Parameters | None, new: Parameters | None) -> bool:
    """Return whether every call of `old` means the same to `new`. None stands for an attribute."""
    if old is None or new is None:
        return old == new
    added = list(new)
    for index, before in enumerate(old):
        by_position = "POSITIONAL" in before["kind"]
        after = next((p for p in added if p["name"] == before["name"]), None)
        if before["kind"] == "POSITIONAL_ONLY" and index < len(new):
            after = new[index]  # no caller can depend on its name
        elif before["kind"].startswith("VAR"):
            after = next((p for p in added if p["kind"] == before["kind"]), None)
        if (
            after is None
            or after["kind"] not in (before["kind"], "POSITIONAL_OR_KEYWORD")
            or (by_position and new.index(after) != index)
            or ("default" in before and after.get("default") != before["default"])
        ):
            return False
        added.remove(after)
    return all("default" in p or p["kind"].startswith("VAR") for p in added)


def flags(old: Release, today: Release) -> None:
    commands = [path.stem for path in old.commands.glob("vabanque*")]
    expect(commands, "the old release has no commands")
    for command in commands:
        before, after = _flags(old, command), _flags(today, command)
        expect("--version" in before, f"the usage of {command} was not understood")
        expect(before <= after, f"{command} has lost or changed {sorted(before - after)}")


def _flags(release: Release, command: str) -> set[str]:
    """Return a command's optional flags, with "=" after each that takes a value."""
    usage = " ".join(output_of(release, command, "--help").split("\n\n")[0].split())
    found = re.findall(r"(?:\[|\| )(-[\w-]+)( [^|])?", usage)
    return {f"{flag}=" if value else flag for flag, value in found}


def _run(release: Release, program: str) -> Any:
    return json.loads(output_of(release, "python", str(PROGRAMS / program)))
