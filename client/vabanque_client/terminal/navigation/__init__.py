"""Navigators choose the next screen, and connect screens to the client's state."""
