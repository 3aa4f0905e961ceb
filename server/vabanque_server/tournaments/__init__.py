"""This package runs tournaments: rounds of games in ordinary rooms, and their standings."""
