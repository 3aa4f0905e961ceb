"""The working tree and the baseline commit, each as a set of installed commands."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from shutil import unpack_archive, which
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
BASELINE = "62d7fc9"


class Release(NamedTuple):
    source: Path
    commands: Path  # holds `python` too


TODAY = Release(ROOT, Path(sysconfig.get_path("scripts")))


def install_baseline(folder: Path, commit: str = BASELINE) -> Release:
    """Gives it an environment of its own, on this Python. Exits with a sentence if it cannot."""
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
    for step in (
        ["venv", "--python", sys.executable, str(venv)],
        ["pip", "install", "--compile-bytecode", "--python", str(venv), str(source)],
    ):
        if subprocess.run(["uv", "--quiet", *step], cwd=folder).returncode:
            sys.exit(f"uv could not install commit {commit}.")
    return Release(source, venv / ("Scripts" if os.name == "nt" else "bin"))
