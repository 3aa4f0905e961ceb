"""Checks that what worked with the baseline commit still works.

It uses only installed commands and plain sockets, since private names change.
"""
