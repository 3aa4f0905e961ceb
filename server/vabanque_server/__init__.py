"""This package is the game server. It is private: run it with `vabanque-server`."""
