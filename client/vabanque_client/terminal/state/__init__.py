"""What the server has told us."""
