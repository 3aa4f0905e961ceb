"""This module styles lines and measures them in columns. All text is drawn through it, as text."""

import re
from collections.abc import Iterable
from functools import cache

from wcwidth import wcwidth

from vabanque_protocol.text import LEFT_TO_RIGHT_MARK, has_right_to_left, isolate, printable

Line = list[tuple[str, str]]


def line(text: str, style: str = "") -> Line:
    return [(f"class:{style}" if style else "", printable(text))]


def text_of(parts: Line) -> str:
    return "".join([text for _, text in parts])


@cache
def _columns_of(character: str) -> int:
    """Measure as prompt_toolkit's `get_cwidth` does, whose import would slow `--plain` down."""
    return max(0, wcwidth(character))


def columns(text: str) -> int:
    # Character by character, as prompt_toolkit places them.
    return len(text) if text.isascii() else sum(map(_columns_of, text))


def width_of(parts: Line) -> int:
    return columns(text_of(parts))


def head(text: str, width: int) -> str:
    """Return the longest prefix that fits in the width."""
    if len(text) <= width and columns(text) <= width:
        return text
    used = 0
    for index, character in enumerate(text):
        used += _columns_of(character)
        if used > width:
            return text[:index]
    return text


def shorten(text: str, width: int) -> str:
    return text if columns(text) <= width else isolate(head(text, width - 1) + "…")


def fit(parts: Line, width: int, fill: str = " ", style: str = "") -> Line:
    """Truncate or pad a line to exactly this width."""
    text = text_of(parts)
    if (used := columns(text)) > width:
        parts = _cut(parts, width)
        text = text_of(parts)
        used = columns(text)
    if has_right_to_left(text):  # cutting or wrapping may have parted it from its marks
        parts = [("", LEFT_TO_RIGHT_MARK), *parts, ("", LEFT_TO_RIGHT_MARK)]
    return parts + line(fill * (width - used), style)


def _cut(parts: Line, width: int) -> Line:
    cut: Line = []
    for style, text in parts:
        kept = head(text, width)
        cut.append((style, kept))
        width -= columns(kept)
        if kept != text:
            break
    return cut


def cell(text: str, width: int, style: str = "") -> Line:
    return fit(line(shorten(printable(text), width), style), width)


def joined(parts: Iterable[Line], between: str = " ") -> Line:
    return [piece for part in parts for piece in (*line(between), *part)][1:]


def wrap(parts: Line, width: int, indent: int = 0) -> list[Line]:
    """Wrap a line at spaces, and inside a word only if that is longer than a row."""
    rows: list[Line] = [[]]
    used = 0
    for style, text in parts:
        for word in re.findall(r" +|[^ ]+", text):
            while word:
                size = columns(word)
                if used + size > width and used > indent:
                    rows.append(line(" " * indent))
                    used = indent
                    word = word.strip(" ")
                    continue
                piece = head(word, width - used) or word[0]
                rows[-1].append((style, piece))
                used += columns(piece)
                word = word[len(piece) :]
    return rows


def clip(rows: list[Line], most: int, width: int) -> list[Line]:
    """Keep at most this many rows, and end with an ellipsis if any are dropped."""
    if len(rows) <= most:
        return rows
    *kept, last = rows[:most]
    return [*kept, fit(last, min(width - 1, width_of(last))) + line("…", "faint")]


def paragraphs(texts: Iterable[str], width: int, style: str = "") -> list[Line]:
    return [row for text in texts for row in wrap(line(text, style), width)]


def indented(texts: Iterable[str], width: int) -> list[Line]:
    """Wrap paragraphs with a margin of two columns on each side."""
    return [line("  ") + row for row in paragraphs(texts, width - 4)]


def read_aloud(rows: Iterable[Line]) -> list[str]:
    """Return the text of the non-empty rows, without the spaces that align it."""
    return [text for row in rows if (text := " ".join(text_of(row).split()))]


def beside(*blocks: tuple[list[Line], int]) -> list[Line]:
    """Lay out blocks of lines side by side, each at its given width."""
    return [
        [part for rows, width in blocks for part in fit(rows[y] if y < len(rows) else [], width)]
        for y in range(max(len(rows) for rows, _ in blocks))
    ]


def centred(rows: list[Line], height: int) -> list[Line]:
    spare = max(0, height - len(rows))
    blank: list[Line] = [[]]
    return blank * (spare // 2) + rows + blank * (spare - spare // 2)
