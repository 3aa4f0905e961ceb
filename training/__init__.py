"""Trains the expert. docs/expert.md has the method."""
