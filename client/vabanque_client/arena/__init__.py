"""Tournaments and leagues between bots, and their check against the protocol."""
