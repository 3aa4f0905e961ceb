"""This private package holds all that plays a game: the session, the terminal and the bots."""
