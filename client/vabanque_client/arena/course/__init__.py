"""This package takes in a class: its download, the bots in it, and its roster."""
