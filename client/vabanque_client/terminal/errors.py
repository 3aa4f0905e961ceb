"""This module defines the errors that the terminal shows to the player."""

import difflib
from collections.abc import Iterable

from vabanque_protocol.text import fold

_ALIKE = 0.7  # by difflib's ratio: "hlep" is taken for help, and "hello" is not


class UserError(Exception):
    """This error reports a mistake in the player's input. Its text says what would be right."""


class UnknownWord(UserError):
    """A typed word is no command here. The shell adds a suggestion to the message."""

    def __init__(self, word: str, cause: str, advice: str) -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.word = word
        self.cause = cause
        self.advice = advice


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return "Did you mean ...?" with the known word that is most like the typed one, if any is."""
    word, words = fold(typed), {fold(name): name for name in known}
    # In a short word, two swapped letters are too much for the ratio.
    swapped = sorted(other for other in words if sorted(other) == sorted(word))
    near = swapped or difflib.get_close_matches(word, words, n=1, cutoff=_ALIKE)
    return f"Did you mean {words[near[0]]}?" if near and word not in words else ""


def unknown_name(typed: str, known: Iterable[str], text: str) -> UserError:
    """Return the error for a name that is not among the known: `text`, and a suggestion."""
    return UserError(f"{text} {suggestion(typed, known)}".strip())
