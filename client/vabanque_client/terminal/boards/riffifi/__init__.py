"""This package shows Riffifi in the terminal."""
