"""The tree stays small enough to take in, folder by folder."""

import os
from pathlib import Path

from tests.helpers.processes import ROOT

MOST_FILES = 18
SOURCE_SUFFIXES = {".py", ".js", ".css", ".html", ".sh"}
PACKAGES = ["client", "protocol", "server"]
TOP_FOLDERS = [*PACKAGES, "benchmarks", "examples", "scripts", "tests", "training"]


def source_counts(top):
    """Yield each folder under `top`, with the number of source files that it holds."""
    for folder, children, files in os.walk(top):
        children[:] = [name for name in children if name != "node_modules" and name[0] != "."]
        yield Path(folder), sum(Path(name).suffix in SOURCE_SUFFIXES for name in files)


def test_no_folder_holds_too_many_source_files():
    counts = dict(each for top in TOP_FOLDERS for each in source_counts(ROOT / top))
    assert all(ROOT / top in counts for top in TOP_FOLDERS)
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES} == {}
