"""This module defines how a command of the host's fails."""


class AdminError(Exception):
    """A command failed. The message is a sentence for the host."""
