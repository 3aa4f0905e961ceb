"""The screens. Those of the club, a game, a room and a review have a folder each."""
