"""Loads an author's `file.py:Class`. Run as a module, it only checks that the class is there."""

import difflib
import importlib.util
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import listing

from .api import Bot, Turn
from .offline import ask
from .online.runner import Policy

NOT_FOUND = 66  # the exit status for a mistyped file or class


class NoSuchBot(Exception):
    """A sentence for whoever typed the name."""


class BotCrashed(Exception):
    """The author's own traceback."""


def split(spec: str) -> tuple[Path, str] | None:
    """The file and the class, if the text has that form."""
    file, _, name = (part.strip() for part in spec.rpartition(":"))
    if file.lower().endswith(".py") and (name.isidentifier() or not name):
        return Path(file).expanduser(), name
    return None


def load(path: Path, name: str) -> type[Bot]:
    """Raises `NoSuchBot` or `BotCrashed`."""
    if not path.is_file():
        raise NoSuchBot(f"There is no file {path.absolute()}.")
    # Under a name of its own, since the file may well be called random.py.
    loader = SourceFileLoader("vabanque_entrant", str(path))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise _crashed(error) from None
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and callable(getattr(value, "move", None))
    }
    if not name:
        return _only_bot(path, bots)
    same = [key for key in bots if key.lower() == name.lower()]
    if name in bots or len(same) == 1:
        return bots[name if name in bots else same[0]]
    if isinstance(vars(module).get(name), type):
        raise NoSuchBot(f"The class {name} in {path} needs a method move(self, turn).")
    near = difflib.get_close_matches(name, bots, n=1, cutoff=0)
    hint = f" Did you mean {near[0]}?" if near else ""
    raise NoSuchBot(f"{path} has no class {name} with a method move(self, turn).{hint}")


def _only_bot(path: Path, bots: dict[str, type[Bot]]) -> type[Bot]:
    own = list(dict.fromkeys(b for b in bots.values() if b.__module__ == "vabanque_entrant"))
    # A base class beside the bot that extends it is no rival.
    last = [bot for bot in own if not any(bot in other.__mro__[1:] for other in own)]
    if len(last) == 1:
        return last[0]
    names = listing((bot.__name__ for bot in last), "and")
    found = f"has {names}" if last else "has none"
    raise NoSuchBot(f"{path.name} must define one class with move(self, turn), but {found}.")


def policy_of(kind: type[Bot]) -> Policy:
    """A new bot for one game. It thinks on the main thread, as in a script of its own."""
    try:
        bot = kind()
    except (Exception, SystemExit) as error:
        raise _crashed(error) from None

    async def think(turn: Turn[Any, Any]) -> Move:
        return ask(bot, turn)

    return think


def _crashed(error: BaseException) -> BotCrashed:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [f for f in report.stack[1:] if not f.filename.startswith("<frozen")]
    return BotCrashed("".join(report.format()).rstrip())


if __name__ == "__main__":
    try:
        load(Path(sys.argv[1]), sys.argv[2])
    except NoSuchBot as missing:
        print(f"\n{missing}", file=sys.stderr, flush=True)
        os._exit(NOT_FOUND)
    os._exit(0)  # whatever threads the file has started
