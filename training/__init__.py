"""This package trains the expert. docs/expert.md has the method."""
