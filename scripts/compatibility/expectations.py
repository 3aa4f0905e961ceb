"""This module holds the assertions that checks make."""

import csv
from pathlib import Path
from typing import Any

Table = list[dict[str, str]]


class Incompatible(Exception):
    """A check fails by raising this error."""


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Incompatible(otherwise)


def expect_kept(old: Any, new: Any, path: str) -> None:
    """Expect equal values, except that a map may have gained keys, as the protocol allows."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            expect_kept(value, new.get(key), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, value in enumerate(old):
            expect_kept(value, new[index], f"{path}[{index}]")
    else:
        expect(old == new, f"{path} was {old!r}, and is now {new!r}")


def read_table(path: str) -> Table:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def expect_table_kept(old: Table, new: Table, name: str) -> None:
    """Expect the same rows, and the same columns in the same order. New ones may follow them."""
    expect(old, f"the old {name} is empty")
    expect_kept(old, new, name)
    expect_kept(list(old[0]), list(new[0])[: len(old[0])], f"the columns of {name}")
