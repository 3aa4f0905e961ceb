"""Frames, messages and addresses: what travels between a server and its clients."""
