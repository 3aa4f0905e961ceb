"""A tournament that lasts: its store, its ratings and its report."""
