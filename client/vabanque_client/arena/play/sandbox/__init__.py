"""Entrants inside bubblewrap. Linux only."""
