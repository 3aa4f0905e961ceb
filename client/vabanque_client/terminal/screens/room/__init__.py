"""The screen of a room on a server, before, during and after its game."""
