"""This package keeps the server's data in SQLite."""
