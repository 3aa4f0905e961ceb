"""Importing this registers each game's `one_seat` with Gymnasium, as in `Vabanque-v1`."""

from vabanque_client.env.makers import needing, one_seat

with needing("env"):
    from vabanque_client.env.one_seat import register

register(one_seat)

__all__: list[str] = []
