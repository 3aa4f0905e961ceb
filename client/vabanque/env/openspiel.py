"""Importing this registers each game with OpenSpiel, as `python_` and its name."""

from vabanque_client.env.makers import needing

with needing("openspiel"):
    from vabanque_client.env.openspiel.bridges import house_bot, state_of

__all__ = ["house_bot", "state_of"]
