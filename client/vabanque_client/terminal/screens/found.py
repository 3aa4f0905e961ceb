"""This module writes the menu text for a discovered server, whose answer is wholly untrusted."""

from vabanque_protocol.text import isolate, printable, shows_something, tidy
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.discovery import Answer

from ..styled_text import columns, shorten

_WIDTH = 63  # what a menu leaves of the smallest window
_SHORTEST_NAME = 8
_MAX_ONLINE = 999_999


def describe_server(address: Address, answer: Answer, known: bool) -> str:
    notes = ["known" if known else "new"] if answer.fingerprint else ["not encrypted"]
    if answer.online is not None and 0 <= answer.online <= _MAX_ONLINE:
        notes.insert(0, f"{answer.online} on")
    if answer.locked:
        notes.append("password")
    rest = f" at {address.short} ({', '.join(notes)})"
    name = printable(tidy(answer.name))
    name = name if shows_something(name) else "A server"
    return isolate(shorten(name, max(_SHORTEST_NAME, _WIDTH - columns(rest)))) + rest
