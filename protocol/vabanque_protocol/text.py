"""Text for people: safe in a terminal, a log or a spreadsheet, and put in plain English."""

import re
import unicodedata
from collections.abc import Iterable

LEFT_TO_RIGHT_MARK = "\u200e"

# What acts beyond its own place: C0 and C1, line breaks, bidi embeddings, overrides and isolates,
# the deprecated shaping switches, annotations, and surrogates, which cannot be encoded.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ufff9-\ufffb\ud800-\udfff]")
# Unicode's default ignorable code points outside the category Cf, which `unicodedata` cannot name.
_IGNORABLE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U000e0000-\U000e0fff]"
)
# Symbols that are drawn as a space: the empty Braille cell, the object mark, the null notehead.
_BLANK = re.compile(r"[\u2800\ufffc\U0001d159]")
# The empty class is that of a character newer than this Python.
_RIGHT_TO_LEFT = frozenset({"R", "AL", "AN", ""})


def has_control(text: str) -> bool:
    return _CONTROL.search(text) is not None


def visible(text: str) -> str:
    """The text without the characters that draw nothing."""
    if text.isascii():
        return text
    text = _BLANK.sub(" ", _IGNORABLE.sub("", text))
    return "".join(c for c in text if unicodedata.category(c) != "Cf")


def shows_something(text: str) -> bool:
    """False for nothing but spaces, invisible characters and marks without a letter."""
    return any(unicodedata.category(c)[0] not in "MZ" for c in visible(text))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and not _RIGHT_TO_LEFT.isdisjoint(
        map(unicodedata.bidirectional, text)
    )


def isolate(text: str) -> str:
    """Fences right-to-left text in, or it would change places with numbers and names beside it.

    With marks, since a bidi isolate would stay open in a line that is cut short.
    """
    if not has_right_to_left(text):
        return text
    return LEFT_TO_RIGHT_MARK + text.strip(LEFT_TO_RIGHT_MARK) + LEFT_TO_RIGHT_MARK


def tidy(text: str) -> str:
    """One line, single-spaced, with accents composed."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def printable(text: str) -> str:
    """The text with a question mark for each control character."""
    return _CONTROL.sub("?", text)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula, even one that splits at semicolons."""
    return re.sub(r'(^|;)(?=[\s"]*[-=+@＝＋－＠])', r"\1'", text)


def fold(text: str) -> str:
    """The form in which two spellings of one word are equal."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def quote(text: str) -> str:
    """A stranger's text, made short and safe enough to repeat in a message."""
    return '"' + isolate(printable(text[:40])) + ('..."' if len(text) > 40 else '"')


def listing(words: Iterable[object], last: str = "or") -> str:
    """As in "red, yellow or blue"."""
    *most, final = list(map(str, words)) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    """As in "1 game" and "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
