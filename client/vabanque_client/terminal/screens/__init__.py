"""This package holds the screens. The club, a game, a room and a review have a folder each."""
