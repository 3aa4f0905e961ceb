"""This module names the library that an entrant lacks, and says how to add it."""

import re
import sys

_PYTHON = re.compile(r"(?m)^ModuleNotFoundError: No module named '(\w+)'$")
_NODE = re.compile(r"Cannot find (?:module|package) '((?:@[\w.-]+/)?\w[\w.-]*)'")
# Common libraries that are installed under another name than they are imported by.
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "yaml": "pyyaml", "PIL": "pillow"}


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
