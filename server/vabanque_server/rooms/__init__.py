"""This package holds the rooms, in which games are played, and the lobby that lists them."""
