"""The error that the terminal shows to the player."""


class UserError(Exception):
    """A line that was refused. Its text says what would be right."""


class UnknownWord(UserError):
    """A typed word that means nothing here. The shell adds the one that was probably meant."""

    def __init__(self, word: str, cause: str, advice: str) -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.word = word
        self.cause = cause
        self.advice = advice
