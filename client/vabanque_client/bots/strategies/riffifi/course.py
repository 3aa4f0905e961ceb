"""This module holds Riffifi's part of the training."""

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.riffifi.cards import DECK, HIGHEST

from ....engine.layout import Array
from ....engine.riffifi.fields import HELD
from ....engine.state import Seen
from ..course import UNASKED, Course
from ..network import games_last
from .model import BELOW, VALUES, RiffifiModel


class RiffifiCourse(Course):
    """This training course supplies Riffifi's setups and scripted rivals."""

    model = RiffifiModel()
    outputs = HIGHEST
    traits = 11

    def setup(self, players: int) -> Setup:
        options = {"last_cards_pay": bool(self.rng.random() < 0.2), "rounds": players}
        if self.rng.random() < 0.15:
            options["pass_hands"] = True
        elif self.rng.random() < 0.2:
            options["rounds"] = int(self.rng.choice([1, 2, 8]))
        return Setup.of("riffifi", players, options)

    def scripted(self, seen: Seen, mask: Array, style: Array) -> Array:
        hand, up = games_last(seen.secret["hand"]), games_last(seen.common["face_up"])
        out = (games_last(seen.common["played"]) == 0) - hand
        turns = games_last(seen.seats["hand_size"][:, 0])
        below, theirs, mine = (
            np.tensordot(among, cards, 1)
            for among, cards in ((BELOW, out), (BELOW.T, out), (BELOW.T, hand))
        )
        stays_up = (up == 0) | (up > VALUES)
        kind, noise, risk, tempts, kept, spoils, clears, held, doubted, threat, haste = style

        # Most weigh what a card wins or spoils now against what it promises if kept.
        survives = np.maximum(0.3 + 0.35 * risk - 0.12 * tempts * VALUES, 1e-3) ** below
        now = VALUES * survives * (0.1 + 0.8 * kept**2) ** theirs + 0.6 * spoils**3 * up
        later = (0.3 + 0.7 * held**0.5) * VALUES * (0.6 + 0.3 * doubted) ** below
        later += 0.3 * threat * theirs
        worth = now * stays_up + 0.5 * clears * mine - later * (1 - turns ** -(0.8 + haste))
        # Some cash whatever is safe, and a few have no plan.
        worth = np.where(kind < 0.15, np.where(stays_up & (below == 0), VALUES, -VALUES), worth)
        blur = np.where(kind > 0.96, 100, 0.01 + 0.8 * noise**4)
        worth = worth + blur * self.rng.standard_normal(worth.shape, np.float32)
        actions: Array = np.where(mask, worth.T.reshape(-1, len(DECK)), -np.inf).argmax(axis=1)
        return actions

    def secrets(self, seen: Seen, others: Array) -> Array:
        unseen = (seen.common["played"] == 0) & (seen.secret["hand"] == 0)
        unseen &= ~(seen.seats["cards"] == HELD).any(axis=1)
        secrets = np.where(unseen[:, None], others["hand"], UNASKED)
        return secrets.transpose(0, 3, 1, 2).astype(np.int8)
