"""This module installs released commits, for checks and benchmarks to run beside today's code."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from shutil import unpack_archive, which
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
RELEASES = ("62d7fc9", "79d6ae8")  # oldest first
BASELINE = RELEASES[0]


class Release(NamedTuple):
    """A release is an installed version of Vabanque: its source tree and its commands' folder."""

    source: Path
    commands: Path  # holds `python` too


TODAY = Release(ROOT, Path(sysconfig.get_path("scripts")))


def install_baseline(
    folder: Path, commit: str = BASELINE, libraries: Sequence[str] = ()
) -> Release:
    """Install a commit and `libraries` in a new virtual environment, or exit with the reason."""
    for tool in ("git", "uv"):
        if not which(tool):
            sys.exit(f"Commit {commit} cannot be installed without `{tool}` on the PATH.")
    archive, source, venv = folder / "source.zip", folder / "source", folder / "venv"
    export = ["git", "archive", "--output", str(archive), commit]
    if subprocess.run(export, cwd=ROOT, capture_output=True).returncode:
        sys.exit(
            f"This copy lacks commit {commit}. "
            "Use a full clone, or run `git fetch --unshallow` in a shallow one."
        )
    unpack_archive(archive, source)
    install = ["pip", "install", "--python", str(venv)]
    steps = [
        ["venv", "--python", sys.executable, str(venv)],
        [*install, "--compile-bytecode", str(source)],
    ]
    if libraries:  # little of them is imported, so compiling them all would waste time
        steps.append([*install, "--no-compile-bytecode", *libraries])
    for step in steps:
        if subprocess.run(["uv", "--quiet", *step], cwd=folder).returncode:
            sys.exit(f"uv could not install commit {commit}.")
    return Release(source, venv / ("Scripts" if os.name == "nt" else "bin"))
