"""This package holds a review's screens: the seat menu, progress, overview, mistake and retry."""
