"""This package holds what every screen of a game shares, and the games that need no server."""
