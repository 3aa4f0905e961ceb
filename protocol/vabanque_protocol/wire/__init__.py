"""This package defines the wire format: the frames, messages and addresses of server and client."""
