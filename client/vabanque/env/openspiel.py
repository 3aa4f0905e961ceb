"""Importing this registers each game with OpenSpiel, as `python_` and its name."""

from vabanque_client.env.makers import needing

with needing("openspiel"):
    from vabanque_client.env.openspiel import register

register()

__all__: list[str] = []
