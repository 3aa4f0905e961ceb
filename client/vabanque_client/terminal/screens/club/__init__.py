"""This package holds the club's screens: standings, history and a player's page."""
