"""This module loads an author's bot, given as `file.py:Class`."""

from __future__ import annotations

import difflib
import importlib.util
import linecache
import os
import sys
import traceback
from collections.abc import Awaitable, Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any, ClassVar

from vabanque_protocol.text import listing

if TYPE_CHECKING:  # the arena loads each bot of a class once, and most of that time is imports
    from vabanque_protocol.games.base import Move

    from .api import Bot, Turn

# A name of its own, since the file may well be called random.py.
_MODULE = "vabanque_entrant"
_OURS = "vabanque_client."
_VARIABLE = "VABANQUE_BOT_FILE"


class NoSuchBot(Exception):
    """The named bot was not found. The message is meant for the user."""


class BotCrashed(Exception):
    """The author's code raised an exception. The message is its traceback."""


class _Loader(SourceFileLoader):
    """This loader prefers a snapshot of a file, which its author may have edited since."""

    snapshots: ClassVar[dict[str, bytes]] = {}

    def get_code(self, fullname: str) -> CodeType | None:
        if (source := self.snapshots.get(self.path)) is None:
            return super().get_code(fullname)
        lines = importlib.util.decode_source(source).splitlines(keepends=True)
        linecache.cache[self.path] = len(source), None, lines, self.path  # for tracebacks
        return self.source_to_code(source, self.path)


class _Finder:
    """This import hook reads the bot's path from the environment, so `spawn` workers find it."""

    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name != _MODULE or _VARIABLE not in os.environ:
            return None
        file = os.environ[_VARIABLE]
        # As a package, it can also import the files beside it by `from . import helper`.
        return importlib.util.spec_from_file_location(
            name,
            file,
            loader=_Loader(name, file),
            submodule_search_locations=[str(Path(file).parent)],
        )


# A pool's workers import the main module again, and with it this one.
sys.meta_path.append(_Finder())


def split(spec: str) -> tuple[Path, str] | None:
    """Parse `file.py:Class` into a path and a name, or return None for any other text."""
    file, _, name = (part.strip() for part in spec.rpartition(":"))
    if file.lower().endswith(".py") and (name.isidentifier() or not name):
        return Path(file).expanduser(), name
    return None


def load(path: Path, name: str, snapshot: bytes | None = None) -> type[Bot]:
    """Import the file and return its bot class, or raise `NoSuchBot` or `BotCrashed`."""
    if snapshot is not None:
        _Loader.snapshots[str(path.absolute())] = snapshot
    elif not path.is_file():
        raise NoSuchBot(f"There is no file {path.absolute()}.")
    os.environ[_VARIABLE] = str(path.absolute())
    sys.modules.pop(_MODULE, None)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        module = __import__(_MODULE)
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
    own = list(dict.fromkeys(b for b in bots.values() if b.__module__ == _MODULE))
    # A file may also just import its bot from another of the author's.
    own = own or [b for b in dict.fromkeys(bots.values()) if not b.__module__.startswith(_OURS)]
    # A base class does not count if the file also has a subclass of it.
    last = [bot for bot in own if not any(bot in other.__mro__[1:] for other in own)]
    if len(last) == 1:
        return last[0]
    names = listing((bot.__name__ for bot in last), "and")
    found = f"has {names}" if last else "has none"
    raise NoSuchBot(f"{path.name} must define one class with move(self, turn), but {found}.")


def instance_of(kind: type[Bot]) -> Bot:
    try:
        return kind()
    except (Exception, SystemExit) as error:
        raise _crashed(error) from None


def policy_of(kind: type[Bot]) -> Callable[[Turn[Any, Any]], Awaitable[Move]]:
    """Make a bot for one game. It thinks on the main thread, as in a script of its own."""
    bot = instance_of(kind)

    async def think(turn: Turn[Any, Any]) -> Move:
        from .offline import ask  # whoever has a turn has loaded it

        return ask(bot, turn)

    return think


def _crashed(error: BaseException) -> BotCrashed:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [f for f in report.stack if not f.filename.startswith(("<frozen", __file__))]
    return BotCrashed("".join(report.format()).rstrip())
