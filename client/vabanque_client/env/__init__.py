"""This package implements the environments for learning agents."""
