"""Bots: what one is, the built-in ones, and the runners that seat them."""
