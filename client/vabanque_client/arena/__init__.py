"""Tournaments between bots, and the check of one bot against the protocol."""
