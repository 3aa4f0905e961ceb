"""The GitHub Actions workflow."""

import shutil
import subprocess

import pytest

from tests.helpers.processes import ROOT


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_finds_nothing():
    linted = subprocess.run(
        ["actionlint", *ROOT.glob(".github/workflows/*.yml")], capture_output=True, text=True
    )
    assert (linted.returncode, linted.stdout) == (0, "")
