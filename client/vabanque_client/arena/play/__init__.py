"""This package plays games, from a `GameJob` to its `Outcome`. Its entry point is `runner`."""
