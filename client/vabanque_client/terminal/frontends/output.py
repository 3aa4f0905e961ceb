"""This module handles the full screen's terminal-specific output: wide characters, window title."""

import sys
import unicodedata

from prompt_toolkit.output import Output, create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from ..styled_text import columns

_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"
_PUSH_TITLE, _POP_TITLE = "\x1b[22;0t", "\x1b[23;0t"
_FIRST_EMOJI = "\U0001f000"


def _has_sure_width(cell: str) -> bool:
    return cell.isascii() or (
        len(cell) == 1
        and cell < _FIRST_EMOJI
        and unicodedata.category(cell) not in ("Cf", "Cn", "Co", "Mc")
    )


class _AlignedOutput(Vt100_Output):
    """This terminal output repositions the cursor after text of uncertain width, such as emoji.

    It buffers each run of such text, since moving the cursor inside a flag would split it.
    """

    _held = ""
    _held_width = 0

    def write(self, data: str) -> None:
        if _has_sure_width(data):
            self._release()
            super().write(data)
        else:
            self._held += data
            self._held_width += columns(data) or 1  # as the renderer counts

    def write_raw(self, data: str) -> None:
        self._release()
        super().write_raw(data)

    def flush(self) -> None:
        self._release()
        super().flush()

    def _release(self) -> None:
        if self._held:
            text, width = self._held, self._held_width
            self._held, self._held_width = "", 0
            # Erase the cells first, in case the text comes out narrower.
            super().write_raw(f"\x1b[{width}X{_SAVE_CURSOR}")
            super().write(text)
            super().write_raw(f"{_RESTORE_CURSOR}\x1b[{width}C")


def aligned_output() -> Output:
    output = create_output()
    if isinstance(output, Vt100_Output):
        return _AlignedOutput.from_pty(
            sys.stdout, output.term, output.default_color_depth, output.enable_bell
        )
    return output


def save_title(output: Output) -> None:
    if isinstance(output, Vt100_Output):  # a Windows console may print the sequence
        output.write_raw(_PUSH_TITLE)


def restore_title(output: Output) -> None:
    output.clear_title()
    if isinstance(output, Vt100_Output):
        output.write_raw(_POP_TITLE)
    output.flush()
