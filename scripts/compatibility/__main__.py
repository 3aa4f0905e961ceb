"""Runs every check between today's release and the baseline."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..releases import BASELINE, TODAY, Release, install_baseline
from . import checks
from .drivers import run_all


def all_checks(old: Release) -> dict[str, Callable[[], None]]:
    found: dict[str, Callable[[], None]] = {}
    check: Callable[[Release, Release], None]
    for name, check in [
        ("vabanque-bot", checks.bot_command),
        ("vabanque --plain", checks.terminal),
        ("examples/bot.py", checks.example_bot),
    ]:
        found[f"{BASELINE}'s {name} on today's server"] = partial(check, old, TODAY)
        found[f"today's {name} on {BASELINE}'s server"] = partial(check, TODAY, old)
    found[f"today's clients fall back to plain on {BASELINE}'s server"] = partial(
        checks.unencrypted, TODAY, old
    )
    for name, check in [
        (f"{BASELINE}'s data folder, killed in mid-game, played to the end", checks.data_folder),
        (f"{BASELINE}'s terminal home folder, resumed", checks.home_folder),
        (f"a bot written against {BASELINE}'s vabanque package", checks.package),
    ]:
        found[name] = partial(check, old, TODAY)
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run_all(all_checks(install_baseline(Path(scratch))))


if __name__ == "__main__":
    main()
