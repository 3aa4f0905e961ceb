"""This package shows Vabanque in the terminal."""
