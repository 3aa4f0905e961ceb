"""Riffifi in numpy."""
