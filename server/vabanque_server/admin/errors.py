"""How a command fails."""


class AdminError(Exception):
    """A sentence for the host."""
