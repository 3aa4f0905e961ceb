"""Keeps what people type from acting on a terminal or a log."""

import unicodedata
from collections.abc import Iterable

# Joiners are format characters, but Persian and emoji need them.
_JOINERS = "\u200c\u200d"


def is_control(character: str) -> bool:
    return unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"} and (
        character not in _JOINERS
    )


def tidy(text: str) -> str:
    """One line, single-spaced, with accents composed."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def printable(text: str) -> str:
    """The text with a question mark for each control character."""
    if text.isprintable():
        return text
    return "".join("?" if is_control(character) else character for character in text)


def fold(text: str) -> str:
    """The form in which two spellings of one word are equal."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def quote(text: str) -> str:
    """A stranger's text, made short and safe enough to repeat in a message."""
    return '"' + printable(text[:40]) + ('..."' if len(text) > 40 else '"')


def listing(words: Iterable[object], last: str = "or") -> str:
    """As in "red, yellow or blue"."""
    *most, final = list(map(str, words)) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
