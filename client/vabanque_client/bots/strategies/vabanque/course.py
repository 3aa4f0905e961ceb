"""This module holds Vabanque's part of the training."""

import numpy as np

from vabanque_protocol.games import Setup
from vabanque_protocol.games.vabanque.rules import CARDS, TABLES

from ....engine.layout import Array
from ....engine.state import Seen
from ....engine.vabanque.engine import FIRST
from ....engine.vabanque.fields import CHEAT, MOST_TABLES, PHASES, RAISE
from ..course import UNASKED, Course
from ..network import games_last
from .model import Ring, VabanqueModel

_KINDS = np.arange(len(CARDS))
_PLAIN = 0.2  # the share of scripted rivals that just go for the most chips
_GUESSED = 0.40  # the target share of cards that can be guessed from their tables


class VabanqueCourse(Course):
    """This is the training course for Vabanque. It penalizes cards that rivals could guess."""

    model = VabanqueModel()
    outputs = 6  # start, chip, the three cards, and walking there
    traits = 10

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng)
        # By table size and company. The counts are of how the learner has lately laid its cards.
        self._prices = np.zeros((max(TABLES) + 1, 3))
        self._laid = np.ones((*self._prices.shape, 3, len(CARDS)))  # by spot and kind too

    def setup(self, players: int) -> Setup:
        return Setup.of("vabanque", players, {"free_start": bool(self.rng.random() < 0.2)})

    def scripted(self, seen: Seen, mask: Array, style: Array) -> Array:
        chips, _, near, _, _ = Ring.of(seen)
        kind, noise, company, modesty, order, caution, follows, muddies, fear, greed = style
        is_plain, count = kind < _PLAIN, len(chips)
        own = games_last(seen.secret["laid"][:, :, :count]).swapaxes(0, 1)
        strangers = games_last(seen.seats["cards"][:, 1:, :count]).sum(axis=1)
        pull = near[1:] * (chips + 0.3) ** 3
        visitors = (pull / (pull.sum(axis=1, keepdims=True) + 1e-6)).sum(axis=0)
        share = chips / (chips.max(axis=0) + 1e-6)

        def unless_plain(factor: Array) -> Array:
            return np.where(is_plain, 1, factor)

        shunned = (1 - 0.4 * company) ** near.sum(axis=0) * (1 - 0.6 * modesty * (share > 0.99))
        chip = near[0] * (chips + 3) * unless_plain(shunned)
        safe = (1 - 0.5 * fear) ** strangers
        target = near[0] * (chips + 0.2) * unless_plain(safe / (1 + 1.5 * caution * share**2))
        loot = (chips + 0.2) * unless_plain((visitors + 0.02) ** follows**0.3 + 0.1 * strangers)
        cheat = loot * np.where(is_plain, 1 - own[RAISE], 1 + 0.5 * own[RAISE])
        luck = self.rng.random((2, *chips.shape))
        decoy = unless_plain(loot**2 * (1 - own[CHEAT])) / -np.log(luck[0] + 1e-12)
        bluff = np.where((luck[1, 0] < 0.6 * muddies) & ~is_plain, target, decoy)
        walk = (chips + 0.2) * unless_plain((1 + own[RAISE] + 0.4 * greed * strangers) * safe)

        worth = np.log(np.array([luck[0], chip, target, cheat, bluff, walk]) + 1e-9)
        blur = np.where(kind > 0.96, 100, 0.003 + 0.5 * noise**3)
        worth += blur * self.rng.standard_normal(worth.shape)
        # Some lay their cards in one order always.
        fixed = np.where(is_plain, -_KINDS[:, None], style[1:4] * 1e3 % 1)
        next_card = np.where(is_plain | (order < 0.25), fixed, self.rng.random(fixed.shape))
        worth[2:5] += 1e6 * next_card[:, None]
        by_action = np.take_along_axis(worth.reshape(-1, len(mask)), self.model.outputs(seen), 0)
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

    def penalties(self, seen: Seen, actions: Array, company: Array) -> Array:
        """Penalize a card by how much its table reveals about its kind."""
        if not seen.common["phase"][0, PHASES.index("cards")]:
            return super().penalties(seen, actions, company)
        ring, games = Ring.of(seen), np.arange(len(actions))
        kind, table = np.divmod(actions - FIRST["cards"], MOST_TABLES)
        spot = ring.near[0, table, games].astype(int) + ring.richest[0, table, games]
        players, group = seen.seats.shape[1], np.digitize(company, (0, _PLAIN))
        np.add.at(self._laid[players], (group, spot, kind), 1)
        laid = self._laid[players, group, spot]
        told = np.log(len(CARDS) * laid[games, kind] / laid.sum(axis=1))
        penalties: Array = self._prices[players, group] * told
        return penalties

    def adapt(self) -> dict[str, float]:
        """Raise the penalty where too many cards can be guessed, and lower it elsewhere."""
        guessed = self._laid.max(axis=3).sum(axis=2) / self._laid.sum(axis=(2, 3))
        self._prices = np.clip(self._prices + 0.02 * (guessed - _GUESSED), 0, 0.3)
        self._laid = 0.85 * self._laid + 0.15
        return {"guessed": guessed[4].mean(), "price": self._prices[4].mean()}
