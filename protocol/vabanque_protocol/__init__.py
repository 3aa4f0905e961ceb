"""This private package holds the rules and messages of server and clients, with no I/O or clock."""

__version__ = "1.2.0"

PROTOCOL = 1
DEFAULT_PORT = 7531

# The house bots that `add_bot` may name. The client package plays them.
STRATEGIES = ("random", "greedy", "steady", "expert")
DEFAULT_STRATEGY = "expert"
