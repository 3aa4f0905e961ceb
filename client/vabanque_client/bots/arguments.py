"""This module validates the public API's arguments. A wrong argument raises `ValueError`."""

import reprlib
from collections.abc import Mapping
from typing import Any

from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.text import fold

Seed = int | float | str | bytes | None


def plain(value: Any) -> Any:
    """Convert a numpy-like scalar or an `IntEnum` to a built-in value. Leave all else as it is."""
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        return value.item()
    if isinstance(value, int) and not isinstance(value, bool):
        return int(value)  # an IntEnum
    return value


def plain_map(values: Mapping[Any, Any]) -> dict[Any, Any]:
    return {key: plain(value) for key, value in values.items()}


def wrong(name: str, wanted: str, value: object) -> ValueError:
    return ValueError(f"`{name}` must be {wanted}, not {reprlib.repr(value)}.")


def check_integer(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return the value as an int within the limits. A whole float counts, as on the wire."""
    number = plain(value)
    is_whole = type(number) in (int, float) and number % 1 == 0
    if is_whole and least <= number and (most is None or number <= most):
        return int(number)
    limits = f"of {least} or more" if most is None else f"from {least} to {most}"
    raise wrong(name, f"an integer {limits}", number)


def check_number(name: str, value: object, least: int) -> Any:
    number = plain(value)
    if type(number) in (int, float) and number >= least:
        return number
    raise wrong(name, f"a number of {least} or more", number)


def check_seed(seed: object) -> Seed:
    """Accept any seed that `random.Random` accepts."""
    seed = plain(seed)
    if isinstance(seed, Seed):
        return seed
    raise wrong("seed", "an integer or None", seed)


def check_setup(game: object, players: object, options: object) -> Setup:
    if options is None:
        options = {}
    if not isinstance(options, Mapping):
        raise wrong("options", "a dict or None", options)
    name: Any = fold(game) if isinstance(game, str) else game
    try:
        return Setup.of(name, plain(players), plain_map(options))
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
