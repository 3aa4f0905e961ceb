"""This module defines the colours, and the stand-ins for terminals without Unicode.

No style tells anything that the words do not, and only a QR code's sets a background. The colours
are mid-tones, which read on light and dark alike.
"""

import unicodedata
from functools import cache

from .styled_text import columns

STYLES = {
    "bar": "reverse",
    "strong": "bold",
    "selected": "reverse bold",
    "faint": "#808080",
    "turn": "bold #008700",
    "problem": "bold #d70000",
    "qr": "#ffffff bg:#000000",
    "chat": "#0087af",
    "completion-toolbar": "noinherit",
    "completion-toolbar.arrow": "noinherit bold",
    "completion-toolbar.completion": "noinherit",
    "completion-toolbar.completion.current": "noinherit reverse",
    "red": "#d70000",
    "yellow": "#af8700",
    "blue": "#0087ff",
    "orange": "#d75f00",
    "green": "#00af00",
    **{
        f"seat{seat}": colour
        for seat, colour in enumerate(
            ["#0087ff", "#d75f00", "#af5fd7", "#00af87", "#af8700", "#d75f87"]
        )
    },
}

_ASCII = str.maketrans("╭╮╰╯─│╔╗╚╝═║●▮▶×·…←→↑↓‹›▁▂▃▄▅▆▇█", "++++-|####=#@#>x-~<>^v<>__..::##")


def to_ascii(text: str) -> str:
    """Replace non-ASCII characters, keeping the text's width."""
    return text if text.isascii() else "".join(map(_nearest, text.translate(_ASCII)))


@cache
def _nearest(character: str) -> str:
    base, width = unicodedata.normalize("NFD", character)[0], columns(character)
    return base if base.isascii() and width == 1 else "?" * width
