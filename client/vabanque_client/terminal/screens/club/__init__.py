"""The club's screens: standings, history and a player's page."""
