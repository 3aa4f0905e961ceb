"""Riffifi in the terminal."""
