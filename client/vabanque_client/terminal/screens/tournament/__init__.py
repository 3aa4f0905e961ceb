"""This package shows tournaments: their form, their lists, and each one's own screen."""
