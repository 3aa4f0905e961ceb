"""These helpers render a game's view as plain text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vabanque_protocol.games.base import View


def hand(known: Mapping[int, View], seat: int, show: Callable[[Any], str]) -> str:
    return show(known[seat]["hand"]) if seat in known else "?"


def words(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) or "-"


def columns(rows: Sequence[Sequence[object]]) -> list[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]
