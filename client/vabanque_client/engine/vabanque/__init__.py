"""This package implements Vabanque in numpy."""
