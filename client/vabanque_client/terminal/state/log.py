"""This module keeps the log of a room or the lobby: moves, notices and chat."""

from collections.abc import Iterator

from ..styled_text import Line, line

CHAT = "chat"  # the style of every entry that other people can trigger at will

_LINES, _CHAT_LINES = 3000, 1000


def is_chat(entry: Line) -> bool:
    return entry[0][0] == f"class:{CHAT}"


class Log:
    """This log is bounded. Chat has a limit of its own, so that a flood of it evicts no move."""

    def __init__(self) -> None:
        self._entries: list[Line] = []
        self._room_left = {True: _CHAT_LINES, False: _LINES}  # by `is_chat`

    def __iter__(self) -> Iterator[Line]:
        return iter(self._entries)

    def add(self, text: str, style: str = "") -> None:
        entries, chat = self._entries, style == CHAT
        entries.append(line(text, style))
        if self._room_left[chat]:
            self._room_left[chat] -= 1
        else:
            del entries[next(i for i, entry in enumerate(entries) if is_chat(entry) == chat)]
