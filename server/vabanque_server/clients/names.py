"""This module compares names by how they look, with Unicode's confusables (UTS #39)."""

import json
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import resources

from vabanque_protocol import STRATEGIES
from vabanque_protocol.text import visible

BOT_NAMES = ("Argo", "Bolt", "Cog", "Dynamo", "Echo", "Fuse")
HOST, FORGOTTEN = "(host)", "(forgotten)"


def marked_as_bot(name: str) -> str:
    return f"{name} (bot)"


def name_key(name: str) -> str:
    """Normalize a name, so that names that look alike are equal."""
    return _skeleton(_skeleton(visible(name)).casefold()).casefold()


@lru_cache(4096)
def name_keys(name: str) -> frozenset[str]:
    """Return a name's keys. Two names clash if they share one.

    A capital need not look like its small letter: `I` passes for `l`, and `i` does not. With a
    single key, either `ALI` and `Ali` would differ, or `Kai` and `Kal` would clash.
    """
    return frozenset({name_key(name), name_key(name.casefold())})


def alike(one: str, other: str) -> bool:
    return not name_keys(one).isdisjoint(name_keys(other))


@cache
def reserved_keys() -> frozenset[str]:
    """Return the keys of the names that house bots and the server itself use."""
    names = *map(marked_as_bot, (*BOT_NAMES, *STRATEGIES)), HOST, FORGOTTEN
    return frozenset(key for name in names for key in name_keys(name))


def seat_names(seats: Sequence[tuple[str | None, str | None]]) -> list[str]:
    """Name each seat, given its player's name and its house strategy. An empty seat gets ""."""
    names = []
    for number, (name, bot) in enumerate(seats):
        if name is None and bot:
            name = BOT_NAMES[number % len(BOT_NAMES)]
            if any(other and alike(other, name) for other, _ in seats):
                name = marked_as_bot(name)
        names.append(name or "")
    return names


def _skeleton(text: str) -> str:
    mapped = unicodedata.normalize("NFD", text).translate(_prototypes())
    return " ".join(unicodedata.normalize("NFKD", mapped).split())


@cache
def _prototypes() -> dict[int, str]:
    """Map each confusable character to the text that stands for its group."""
    # The library's own loader would import urllib, and keep every character's name for good.
    data = resources.files("confusable_homoglyphs").joinpath("confusables.json").read_bytes()
    pairs = json.loads(data, object_hook=lambda entry: entry["c"] if len(entry) == 2 else entry)
    prototypes = {}
    # Each pair is listed both ways, so a group's prototype is the one with many partners.
    for listed, partners in pairs.items():
        # Right-to-left characters come between direction marks.
        character, partner = listed.strip("\u200e"), partners[0].strip("\u200e")
        if len(character) == len(partners) == 1 and (
            len(pairs[partners[0]]) > 1 or len(partner) > 1 or partner < character
        ):
            prototypes[ord(character)] = partner
    return prototypes
