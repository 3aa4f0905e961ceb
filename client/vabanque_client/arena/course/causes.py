"""This module puts the cause of an entrant's failure in one sentence, such as a missing library."""

import re
import sys

from ..play.crashes import traceback_in

_LONGEST_CAUSE = 400
_PYTHON = re.compile(r"(?m)^ModuleNotFoundError: No module named '(\w+)'$")
_NODE = re.compile(r"Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)'")
# Common libraries that are installed under another name than they are imported by.
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "yaml": "pyyaml", "PIL": "pillow"}


def cause_of(problem: str) -> str:
    """Return the last line of why an entrant cannot load, with the place of an error."""
    lines = problem.splitlines() or [""]
    crash = traceback_in(lines)
    place = f" ({crash.place})" if crash and crash.place and crash.cause == lines[-1] else ""
    return lines[-1][:_LONGEST_CAUSE] + place


def missing_library(error_output: str) -> str:
    """Return advice on the library that this output shows to be missing, or else ""."""
    if (match := _PYTHON.search(error_output)) and match[1] not in sys.stdlib_module_names:
        return (
            f"It imports {match[1]}, which is neither installed nor handed in. If that is a "
            "library, the teacher adds it to the arena's Python with: "
            f"pip install {_PACKAGES.get(match[1], match[1])}"
        )
    if match := _NODE.search(error_output):
        return (
            f"It needs the package {match[1]}, which is not in its node_modules. "
            f"The teacher adds it in the submission's folder with: npm install {match[1]}"
        )
    return ""
