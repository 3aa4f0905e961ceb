"""A league is a persistent tournament, with a database, ratings and a report."""
