"""What a club remembers of its games: results and ratings."""
