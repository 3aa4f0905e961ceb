"""This package runs entrants inside bubblewrap. It works only on Linux."""
