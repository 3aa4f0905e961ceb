"""This package offers environments for learning agents. docs/learning.md describes them."""

from vabanque_client.engine.layout import VERSION as OBSERVATION_VERSION
from vabanque_client.env.batch import Batch
from vabanque_client.env.encoding import action_mask, action_of, fields_of, move_of, observe
from vabanque_client.env.makers import aec, one_seat

__all__ = [
    "OBSERVATION_VERSION",
    "Batch",
    "action_mask",
    "action_of",
    "aec",
    "fields_of",
    "move_of",
    "observe",
    "one_seat",
]
