"""What a seat should have played, and why: reviews of ended games, and hints."""
