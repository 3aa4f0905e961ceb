"""Everything that sits down at a game: the session, the terminal and the bots. Private."""
