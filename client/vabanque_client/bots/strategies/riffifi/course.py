"""This module holds Riffifi's part of the training."""

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.riffifi.cards import DECK, HIGHEST

from ....engine.layout import Array
from ....engine.riffifi.fields import HELD
from ....engine.state import Seen
from ..course import UNASKED, Course, Mix
from ..network import Widths
from .model import RiffifiModel
from .rivals import TRAITS, worths


class RiffifiCourse(Course):
    """This training course supplies Riffifi's setups and scripted rivals."""

    model = RiffifiModel()
    outputs = HIGHEST
    traits = TRAITS
    widths = Widths(pair=32, item=160, context=96, blocks=3, reads_rivals=True)
    entropy = 0.028, 0.012
    mix = Mix(alone=0.22, varied=0.06, sparring=0.45)

    def setup(self, players: int) -> Setup:
        options = {"last_cards_pay": bool(self.rng.random() < 0.3), "rounds": players}
        if self.rng.random() < 0.25:
            options["pass_hands"] = True
        elif self.rng.random() < 0.3:
            options["rounds"] = int(self.rng.choice([1, 2, 8], p=[0.7, 0.2, 0.1]))
        return Setup.of("riffifi", players, options)

    def scripted(self, seen: Seen, mask: Array, style: Array) -> Array:
        worth = worths(seen, style, self.rng)
        actions: Array = np.where(mask, worth.T.reshape(-1, len(DECK)), -np.inf).argmax(axis=1)
        return actions

    def secrets(self, seen: Seen, others: Array) -> Array:
        unseen = (seen.common["played"] == 0) & (seen.secret["hand"] == 0)
        unseen &= ~(seen.seats["cards"] == HELD).any(axis=1)
        secrets = np.where(unseen[:, None], others["hand"], UNASKED)
        return secrets.transpose(0, 3, 1, 2).astype(np.int8)
