"""This package implements Riffifi, a game by Stefan Dorra."""
