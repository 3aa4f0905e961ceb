"""Vabanque in numpy."""
