"""This package handles requests and makes replies. It knows no sockets.

A new request gets a handler in one of the `*_requests` modules, and a line in `routes`.
"""
