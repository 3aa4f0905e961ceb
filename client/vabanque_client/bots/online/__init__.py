"""This package plays a bot on a server."""
