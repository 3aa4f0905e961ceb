"""These functions parse a command's arguments: names, codes and chat. Each raises `UserError`."""

from vabanque_protocol import limits
from vabanque_protocol.errors import Refusal
from vabanque_protocol.text import LEFT_TO_RIGHT_MARK, printable, tidy
from vabanque_protocol.validation import line
from vabanque_protocol.wire.requests import room_code

from .errors import UserError

_SHORTEST_CODE, _LONGEST_CODE = 4, 64

check_name = line(limits.NAME_CHARACTERS)


def typed_name(typed: str, word: str) -> str:
    """Parse a player's name. `word` is the command, which the error message repeats."""
    try:
        return str(check_name("name", typed.replace(LEFT_TO_RIGHT_MARK, "")))
    except Refusal:
        most = limits.NAME_CHARACTERS
        raise UserError(f"Type {word} and a name of 1 to {most} characters.") from None


def typed_room(typed: str) -> str:
    return room_code(printable(typed))[:_LONGEST_CODE]


def code_and_password(typed: str, word: str) -> tuple[str, str]:
    """Parse a room's or a tournament's code, and any password after it."""
    code, _, password = typed.partition(" ")
    if not code:
        raise UserError(f"Give the room's code too, such as: {word} KXQP")
    if len(code) < _SHORTEST_CODE:  # spelled out: K X Q P
        code, password = typed, ""
    return typed_room(code), password.strip()


def link_code(typed: str) -> str:
    """Parse a link code. Only the server can tell whether it is valid."""
    code = "".join(filter(str.isalnum, typed))
    if not 0 < len(code) <= _LONGEST_CODE:
        raise UserError("A link code looks like B7KX-Q4MP. Type link on your other device for one.")
    return code


def chat_text(typed: str) -> str:
    if not 0 < len(tidy(typed)) <= limits.CHAT_CHARACTERS:
        raise UserError(f"Type say and then 1 to {limits.CHAT_CHARACTERS} characters.")
    return printable(tidy(typed))
