"""This package checks that what worked with each released commit still works today.

The checks use only installed commands and plain sockets, since private names change. The one
exception is `drivers.as_if_remote`.
"""
