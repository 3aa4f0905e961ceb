"""This package shows a room on a server, before, during and after its game."""
