"""Playing a bot on a server."""
