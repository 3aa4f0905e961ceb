"""These helpers sanitize text for a terminal, log or spreadsheet, and format English phrases."""

import re
import unicodedata
from collections.abc import Iterable

LEFT_TO_RIGHT_MARK = "\u200e"

# Characters that affect other text: C0 and C1, line breaks, bidi embeddings, overrides, isolates,
# the deprecated shaping switches, annotations, and surrogates, which cannot be encoded.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ufff9-\ufffb\ud800-\udfff]")
# Unicode's default ignorable code points outside the category Cf, which `unicodedata` cannot name.
_IGNORABLE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U000e0000-\U000e0fff]"
)
# Symbols that are drawn as a space: the empty Braille cell, the object mark, the null notehead.
_BLANK = re.compile(r"[\u2800\ufffc\U0001d159]")
# Bidi classes. `unicodedata` gives "" for a character that is newer than this Python.
_RIGHT_TO_LEFT = frozenset({"R", "AL", "AN", ""})


def has_control(text: str) -> bool:
    return _CONTROL.search(text) is not None


def visible(text: str) -> str:
    """Remove the invisible characters."""
    if text.isascii():
        return text
    text = _BLANK.sub(" ", _IGNORABLE.sub("", text))
    return "".join(c for c in text if unicodedata.category(c) != "Cf")


def shows_something(text: str) -> bool:
    """Return whether the text has more than spaces, invisible characters and combining marks."""
    return any(unicodedata.category(c)[0] not in "MZ" for c in visible(text))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and not _RIGHT_TO_LEFT.isdisjoint(
        map(unicodedata.bidirectional, text)
    )


def isolate(text: str) -> str:
    """Wrap right-to-left text in direction marks, so that it cannot reorder its neighbours.

    A bidi isolate character would not do: it stays open in a truncated line.
    """
    if not has_right_to_left(text):
        return text
    return LEFT_TO_RIGHT_MARK + text.strip(LEFT_TO_RIGHT_MARK) + LEFT_TO_RIGHT_MARK


def tidy(text: str) -> str:
    """Collapse all whitespace to single spaces, and normalize to NFC."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def printable(text: str) -> str:
    """Replace each control character with a question mark."""
    return _CONTROL.sub("?", text)


def spreadsheet_text(text: str) -> str:
    """Escape a CSV cell against formula injection, also where semicolons separate the cells."""
    return re.sub(r'(^|;)(?=[\s"]*[-=+@＝＋－＠])', r"\1'", text)


def fold(text: str) -> str:
    """Normalize case, spacing and Unicode form, for comparing two spellings of a word."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def quote(text: str) -> str:
    """Truncate, sanitize and quote untrusted text for use in a message."""
    return '"' + isolate(printable(text[:40])) + ('..."' if len(text) > 40 else '"')


def listing(words: Iterable[object], last: str = "or") -> str:
    """Join words as in "red, yellow or blue"."""
    *most, final = list(map(str, words)) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    """Format a count as in "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
