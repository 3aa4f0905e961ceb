"""Riffifi, by Stefan Dorra."""
