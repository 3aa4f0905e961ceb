"""This package finds, starts, measures and kills the processes of entrants, on any system."""
