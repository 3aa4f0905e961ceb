"""This module shows the address of a server's page, in words and as a QR code."""

from collections.abc import Callable

from vabanque_protocol.wire.endpoint import PageAddress
from vabanque_system import qr

from ...net.loopback import is_loopback
from ..styled_text import Line, beside, line, text_of, width_of
from .page import Page

_NARROWEST, _WIDEST = 46, 72  # the columns beside a code


def reaches_phones(page: PageAddress | None) -> bool:
    return page is not None and not is_loopback(page.address)


def page_line(page: PageAddress, room: str = "") -> str:
    who = "Phones open" if reaches_phones(page) else "A browser on this machine opens"
    return f"{who}: {page.url(room)}"


def draw_code(url: str, unicode: bool) -> list[Line]:
    return [
        [("class:qr reverse" if run.is_reversed else "class:qr", run.text) for run in row]
        for row in qr.rows(url, compact=unicode)
    ]


def beside_code(url: str, draw: Callable[[int], list[Line]], width: int) -> list[Line]:
    """Put a code at the right of the rows that `draw` returns for a width, if there is space."""
    code = draw_code(url, unicode=True)
    left = min(width - width_of(code[0]) - 1, _WIDEST)
    if left < _NARROWEST:
        return []
    rows = draw(left)
    if len(rows) > len(code):
        rows = [row for row in rows if text_of(row).strip()]
    return beside((rows, left), (code, width_of(code[0])))


class QrPage(Page):
    """This page shows an address as a QR code: whole, or not at all."""

    def __init__(self, url: str, unicode: bool, close: Callable[[], None]) -> None:
        super().__init__("Scan this with a phone's camera", [line(f"Phones open: {url}")], close)
        self.url = url
        self._code = draw_code(url, unicode)

    def arrow_hint(self) -> str:
        return ""

    def draw(self, width: int, height: int) -> list[Line]:
        rows = super().draw(width, height)
        short_by = len(rows) + len(self._code) - height
        if short_by > 0:
            return [*rows, line(f" To see its QR code, make the window {short_by} rows taller.")]
        if width_of(self._code[0]) >= width:
            return [*rows, line(" To see its QR code, make the window wider.")]
        return rows + [line(" ") + row for row in self._code]
