"""This script prints the installed `vabanque` package's public names and parameters, as JSON."""

import importlib
import inspect
import json
import pkgutil
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import vabanque

# The modules that cannot be imported without an extra's library.
NEEDS = {"vabanque.env.gymnasium": "gymnasium", "vabanque.env.openspiel": "pyspiel"}
# Programs use these without naming them, as in `position in seen`.
SPECIAL = ("__call__", "__getitem__", "__hash__", "__iter__", "__len__")


def parameters_of(thing: Any) -> list[dict[str, str]] | None:
    try:
        signature = inspect.signature(thing)
    except (TypeError, ValueError):  # it is not callable, or is written in C
        return None
    found = []
    for parameter in signature.parameters.values():
        found.append({"name": parameter.name, "kind": parameter.kind.name})
        if parameter.default is not parameter.empty:
            is_literal = isinstance(parameter.default, str | int | float | tuple | None)
            found[-1]["default"] = repr(parameter.default) if is_literal else "..."
    return found


def members(prefix: str, thing: Any) -> Iterator[tuple[str, Any]]:
    for name in dir(thing):
        if not name.startswith("_"):
            yield f"{prefix}.{name}", getattr(thing, name, None)
        elif name in SPECIAL and getattr(thing, name) is not None:
            yield f"{prefix}.{name}", None


def instances() -> Iterator[tuple[str, Any]]:
    """Yield real objects, since a class does not list the attributes that `__init__` sets."""
    bot = vabanque.HouseBot("steady")
    yield "HouseBot()", bot
    try:
        vabanque.play("vabanque", [Cheater(), bot, bot])
    except vabanque.BotError as error:
        yield "BotError()", error
    if find_spec("vabanque.env"):
        from vabanque import env

        yield "Batch()", env.Batch("riffifi", 1)
        if find_spec("pettingzoo"):
            for make in (env.aec, env.one_seat):
                made: Any = make("riffifi")
                made.reset(seed=1)
                yield f"{make.__name__}()", made


class Cheater:
    """This bot makes an illegal move."""

    def move(self, turn: object) -> dict[str, str]:
        return {"action": "win"}


def public_names() -> Iterator[tuple[str, Any]]:
    submodules = pkgutil.walk_packages(vabanque.__path__, "vabanque.")
    for path in ["vabanque", *(found.name for found in submodules)]:
        yield path, None
        if path in NEEDS and not find_spec(NEEDS[path]):
            continue
        module = importlib.import_module(path)
        for name in module.__all__:
            thing = getattr(module, name)
            yield f"{path}.{name}", thing
            if inspect.isclass(thing):
                yield from members(f"{path}.{name}", thing)
    for name, instance in instances():
        yield from members(name, instance)


if __name__ == "__main__":
    print(json.dumps({name: parameters_of(thing) for name, thing in public_names()}))
