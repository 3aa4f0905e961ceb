"""Reaching a server: finding one, starting one, and staying connected."""
