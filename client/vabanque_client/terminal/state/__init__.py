"""This package holds the client's model of a server, its rooms, and offline or recorded games."""
