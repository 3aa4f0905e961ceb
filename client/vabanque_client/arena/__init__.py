"""The arena runs tournaments and leagues between bots, and checks bots against the protocol."""
