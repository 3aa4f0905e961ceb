"""This module defines the protocol's error codes, and the exception that carries one."""

from enum import StrEnum, auto


class Code(StrEnum):
    """This enum lists each machine-readable `code` of an `error` message."""

    BAD_FRAME = auto()
    HELLO_FIRST = auto()
    UNSUPPORTED_PROTOCOL = auto()
    TLS_REQUIRED = auto()
    BAD_PASSWORD = auto()
    BAD_TOKEN = auto()
    BANNED = auto()
    REMOVED = auto()
    SERVER_FULL = auto()
    REPLACED = auto()
    UNKNOWN_TYPE = auto()
    BAD_REQUEST = auto()
    NO_SUCH_ROOM = auto()
    NO_SUCH_PLAYER = auto()
    NO_SUCH_TOURNAMENT = auto()
    KICKED = auto()
    ROOM_FULL = auto()
    SEAT_TAKEN = auto()
    RATE_LIMITED = auto()
    NOT_SEATED = auto()
    STALE_STEP = auto()
    NOT_YOUR_TURN = auto()
    ILLEGAL_MOVE = auto()
    NOT_ALLOWED = auto()
    NOT_FINISHED = auto()
    INTERNAL_ERROR = auto()


class Refusal(Exception):
    """A refusal is an error caused by bad input. With `closes`, the connection must close too."""

    def __init__(self, code: Code, message: str, *, closes: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.closes = closes


def bad_request(message: str) -> Refusal:
    return Refusal(Code.BAD_REQUEST, message)


def illegal_move(message: str) -> Refusal:
    return Refusal(Code.ILLEGAL_MOVE, message)
