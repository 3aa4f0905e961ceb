"""What every screen of a game shares, and the games that need no server."""
