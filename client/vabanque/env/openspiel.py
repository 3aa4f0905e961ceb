"""Importing this registers `python_vabanque` and `python_riffifi` with OpenSpiel."""

from vabanque_client.env.extras import needing

with needing("openspiel"):
    from vabanque_client.env.openspiel.game import register

register()

__all__: list[str] = []
