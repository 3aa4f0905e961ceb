"""Trio and sockets."""
