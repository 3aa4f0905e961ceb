"""This module holds Vabanque's part of the training."""

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.vabanque.rules import CARDS, TABLES

from ....engine.layout import Array
from ....engine.state import Seen
from ....engine.vabanque.engine import FIRST
from ....engine.vabanque.fields import MOST_TABLES, PHASES
from ..course import UNASKED, Course, Mix
from ..network import Widths
from .model import Ring, VabanqueModel
from .rivals import PLAIN, TRAITS, Rivals

_KINDS = np.arange(len(CARDS))
_GUESSED = 0.38  # the target share of cards that can be guessed from their tables
_FIRST_PRICE = 0.04  # of the penalty; at 0, a run would begin by unlearning its disguise
# By phase. A policy that is sure of its cards, or of its walk, can be read and cheated.
_DOUBT = np.array([1, 1, 3, 1.5], np.float32)


class VabanqueCourse(Course):
    """This is the training course for Vabanque. It penalizes cards that rivals could guess."""

    model = VabanqueModel()
    outputs = 6  # start, chip, the three cards, and walking there
    traits = TRAITS
    widths = Widths(pair=32, item=96, context=128, blocks=2, reads_rivals=True)
    entropy = 0.011, 0.007
    mix = Mix(alone=0.45, varied=0.08, sparring=0.22)

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng)
        # By table size and company. The counts are of how the learner has lately laid its cards.
        self._prices = np.full((max(TABLES) + 1, 3), _FIRST_PRICE)
        self._laid = np.ones((*self._prices.shape, 3, len(CARDS)))  # by spot and kind too

    def setup(self, players: int) -> Setup:
        return Setup.of("vabanque", players, {"free_start": bool(self.rng.random() < 0.3)})

    def scripted(self, seen: Seen, mask: Array, style: Array) -> Array:
        worths = Rivals(seen, style, self.rng).worths()
        by_action = np.take_along_axis(worths, self.model.outputs(seen), 0)
        actions: Array = np.where(mask, by_action.T, -np.inf).argmax(axis=1)
        return actions

    def secrets(self, seen: Seen, others: Array) -> Array:
        games, players = seen.seats.shape
        # [games, laps, kinds, rivals, tables]
        tables = seen.seats["card_tables"][:, 1:].swapaxes(1, 2)[:, :, None, :, None]
        is_so = others["laid_as"].swapaxes(1, 2)[:, None] == _KINDS[:, None, None] + 1
        is_here = tables == np.arange(1, TABLES[players] + 1)
        secrets = np.where(is_here, is_so[..., None], np.int8(UNASKED))
        return secrets.reshape(games, len(CARDS) ** 2, players - 1, TABLES[players])

    def gambit(self, seen: Seen, mask: Array) -> Array:
        """Pile every chip on a richest table in reach."""
        if not seen.common["phase"][0, PHASES.index("chips")]:
            return mask
        richest, piled = Ring.of(seen).richest[0].T, np.zeros_like(mask)
        piled[:, FIRST["chips"] + np.arange(richest.shape[1])] = richest
        return piled

    def doubt(self, seen: Seen) -> Array:
        doubt: Array = seen.common["phase"] @ _DOUBT
        return doubt

    def penalties(self, seen: Seen, actions: Array, company: Array) -> Array:
        """Penalize a card by how much its table reveals about its kind."""
        if not seen.common["phase"][0, PHASES.index("cards")]:
            return super().penalties(seen, actions, company)
        games = np.arange(len(actions))
        kind, table = np.divmod(actions - FIRST["cards"], MOST_TABLES)
        spot = Ring.of(seen).spots[table, games]
        players, group = seen.seats.shape[1], np.digitize(company, (0, PLAIN))
        np.add.at(self._laid[players], (group, spot, kind), 1)
        laid = self._laid[players, group, spot]
        told = np.log(len(CARDS) * laid[games, kind] / laid.sum(axis=1))
        penalties: Array = self._prices[players, group] * told
        return penalties

    def adapt(self) -> dict[str, float]:
        """Raise the penalty where too many cards can be guessed, and lower it elsewhere."""
        guessed = self._laid.max(axis=3).sum(axis=2) / self._laid.sum(axis=(2, 3))
        self._prices = np.clip(self._prices + 0.06 * (guessed - _GUESSED), 0, 0.3)
        self._laid = 0.5 * self._laid + 0.5
        return {"guessed": guessed[4].mean(), "price": self._prices[4].mean()}
