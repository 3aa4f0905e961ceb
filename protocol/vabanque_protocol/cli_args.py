"""This module defines the argparse types and flags that several commands share."""

import argparse
from collections.abc import Callable, Mapping
from typing import Any

from . import __version__
from .text import fold, printable
from .wire.endpoint import Endpoint


def new_parser(program: str, description: str, **more: Any) -> argparse.ArgumentParser:
    # With abbreviations allowed, a new flag could break a command line that works today.
    parser = argparse.ArgumentParser(program, description=description, allow_abbrev=False, **more)
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def whole(least: int, most: int = 2**31 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        digits = text.strip()
        if digits.isdecimal() and len(digits) < 20 and least <= int(digits) <= most:
            return int(digits)
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")

    return parse


def endpoint(text: str) -> Endpoint:
    try:
        return Endpoint.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def text(typed: str) -> str:
    """Reject an argument with undecodable bytes, since no frame can carry them."""
    try:
        typed.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("it holds bytes that are not valid text") from None
    return typed


def option(typed: str) -> tuple[str, object]:
    """Parse a game option: `KEY=VALUE`, or a bare `KEY` for true."""
    key, equals, value = (part.strip() for part in fold(printable(typed)).partition("="))
    key = key.replace("-", "_").replace(" ", "_")
    if not equals or value in ("true", "yes", "on"):
        return key, True
    if value in ("false", "no", "off"):
        return key, False
    return key, int(value) if value.isdecimal() and len(value) < 10 else value


def add_option_flag(add: Callable[..., object]) -> None:
    words = "a game option, such as rounds=2; may be repeated"
    add("--option", metavar="KEY=VALUE", type=option, action="append", help=words)


def add_think_flag(add: Callable[..., object], default: int) -> None:
    words = "the expert's average time for a move (default: %(default)s)"
    add("--think-ms", metavar="MS", type=whole(0), default=default, help=words)


def add_trace_flag(add: Callable[..., object]) -> None:
    add("--trace", action="store_true", help="print every frame as a JSON line on standard error")


def add_unencrypted_flag(add: Callable[..., object]) -> None:
    words = "play even if an address that was encrypted before no longer is"
    add("--allow-unencrypted", action="store_true", help=words)


def add_password_flag(add: Callable[..., object], environ: Mapping[str, str], words: str) -> None:
    default = environ.get("VABANQUE_PASSWORD", "")
    words += " (default: $VABANQUE_PASSWORD)"
    add("--password", metavar="W", type=text, default=default, help=words)
