"""This package says what a seat should play, and why, in reviews of ended games and in hints."""
