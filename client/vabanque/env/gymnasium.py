"""Importing this registers `Vabanque-v1` and `Riffifi-v1`, which are `one_seat`, with Gymnasium."""

from vabanque_client.env.extras import needing

with needing("env"):
    from vabanque_client.env.one_seat import register

register()

__all__: list[str] = []
