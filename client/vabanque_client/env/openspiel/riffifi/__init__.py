"""Riffifi as OpenSpiel wants it."""
