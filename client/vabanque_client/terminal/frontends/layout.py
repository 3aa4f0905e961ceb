"""This module lays the shell out for a window: the title bar, screen, prompt and toolbar."""

from ..screens.base import Command
from ..shell import Shell
from ..styled_text import Line, columns, fit, line, paragraphs, shorten, text_of, wrap

MIN_WIDTH, MIN_HEIGHT = 72, 22
BELOW = 2  # rows for the typed line and the toolbar


def key_name(key: str) -> str:
    return "Esc" if key == "escape" else f"Ctrl-{key[2:].upper()}"


def shortcuts(shell: Shell, typing: bool) -> dict[str, Command]:
    """Map keys to commands. While text is typed, only Esc works, to leave a page or question."""
    found = {c.key: c for c in reversed(shell.commands()) if c.key}
    if not typing:
        return found
    is_on_top = shell.page or shell.screen.takes_any_text
    return {key: c for key, c in found.items() if key == "escape" and is_on_top}


def above_input(shell: Shell, width: int, height: int) -> list[Line]:
    """Render every row of the window except the input line and the toolbar."""
    if width < MIN_WIDTH or height < MIN_HEIGHT:
        sentence = (
            f"The window is too small: {width}x{height}. "
            f"Make it at least {MIN_WIDTH}x{MIN_HEIGHT}, or use --plain."
        )
        return paragraphs([sentence], max(width, 1), "problem")
    screen = shell.top
    corner = shell.screen.corner()
    corner = shorten(corner, width // 2 + 8)
    room_for = width - columns(corner) - 1
    title = fit(line(shorten(f" {screen.title()}", room_for - 1), "bar"), room_for, style="bar")
    body, foot = _body_and_foot(shell, shell.message, width, height)
    if shell.message and _shows(body, shell.message):  # as a log does with an announcement
        body, foot = _body_and_foot(shell, [], width, height)
    return [fit(row, width) for row in (title + line(f"{corner} ", "bar"), *body, *foot)]


def _body_and_foot(
    shell: Shell, message: Line, width: int, height: int
) -> tuple[list[Line], list[Line]]:
    foot = [row for text in (message, shell.screen.prompt()) if text for row in wrap(text, width)]
    foot = foot[:5]
    space = height - BELOW - 1 - len(foot)
    body = shell.top.draw(width, space)[:space]
    return body + [[]] * (space - len(body)), foot


def _shows(rows: list[Line], message: Line) -> bool:
    """Return whether the whole message begins one of these rows, however it is wrapped."""
    wanted, *texts = ("".join(text_of(row).split()) for row in (message, *rows))
    return any("".join(texts[first:]).startswith(wanted) for first in range(len(texts)))


def toolbar(shell: Shell, width: int, typing: bool) -> Line:
    if typing:
        parts = ["Enter send"]
        if not shell.top.takes_any_text:
            parts.append("Tab complete")
    else:
        parts = [arrows] if (arrows := shell.top.arrow_hint()) else []
    keys = shortcuts(shell, typing)
    for command in shell.commands():
        if command.key and command.key in keys:
            parts.append(f"{key_name(command.key)} {command.word}")
        elif command.in_toolbar and not typing:
            parts.append(command.usage)
    quitting = ["Ctrl-C quit"] if shell.screen.keys_can_quit else []
    last = ["Ctrl-U or Ctrl-C clear"] if typing else quitting
    if not typing and not shell.top.takes_any_text:
        last.insert(0, "? help")
    while parts and columns(" · ".join(parts + last)) > width - 1:
        parts.pop()
    return fit(line(shorten(" " + " · ".join(parts + last), width), "bar"), width, style="bar")
