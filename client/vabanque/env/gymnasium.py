"""Importing this registers each game's `one_seat` with Gymnasium, as in `Vabanque-v1`."""

from vabanque_client.env.makers import needing

with needing("env"):
    from vabanque_client.env.one_seat import register

register()

__all__: list[str] = []
