"""Requests in, replies out. No sockets."""
