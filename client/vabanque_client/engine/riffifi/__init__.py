"""This package implements Riffifi in numpy."""
