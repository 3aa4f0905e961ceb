"""This package is the terminal client."""
