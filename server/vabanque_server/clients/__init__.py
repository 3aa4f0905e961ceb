"""This package tracks who is connected, whose work is next, and what waits to be sent."""
