"""This package holds the bot interface, the built-in bots, and the runners that seat them."""
