"""The error that the terminal shows to the player."""


class UserError(Exception):
    """A line that was refused. Its text says what would be right."""
