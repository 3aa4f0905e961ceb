"""Vabanque in the terminal."""
