"""The server's own bugs: told in one line, since an error's text may hold a secret."""

import logging
import traceback
from pathlib import PurePath

log = logging.getLogger(__name__)


def report(error: BaseException, where: str) -> None:
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = ", ".join(f"{PurePath(frame.filename).name}:{frame.lineno}" for frame in frames)
    log.error("Internal error in %s: %s at %s.", where, type(error).__name__, places)
