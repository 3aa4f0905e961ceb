"""What has happened and been said in one place."""

from collections.abc import Iterator

from ..styled_text import Line, line

CHAT = "chat"  # the style of all that other people can cause at will

_LINES, _CHAT_LINES = 3000, 1000


def is_chat(entry: Line) -> bool:
    return entry[0][0] == f"class:{CHAT}"


class Log:
    """Owns the last lines. Chat has a limit of its own, so a flood of it drops no move."""

    def __init__(self) -> None:
        self._entries: list[Line] = []
        self._left = {True: _CHAT_LINES, False: _LINES}

    def __iter__(self) -> Iterator[Line]:
        return iter(self._entries)

    def add(self, text: str, style: str = "") -> None:
        entries, chat = self._entries, style == CHAT
        entries.append(line(text, style))
        if self._left[chat]:
            self._left[chat] -= 1
        else:
            del entries[next(i for i, entry in enumerate(entries) if is_chat(entry) == chat)]
