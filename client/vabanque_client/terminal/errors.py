"""This module defines the errors that the terminal shows to the player."""


class UserError(Exception):
    """This error reports a mistake in the player's input. Its text says what would be right."""


class UnknownWord(UserError):
    """A typed word is no command here. The shell adds a suggestion to the message."""

    def __init__(self, word: str, cause: str, advice: str) -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.word = word
        self.cause = cause
        self.advice = advice
