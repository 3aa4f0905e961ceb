"""This module holds the scripted rivals that the expert meets when it trains at Vabanque.

A rival scores each table by a weighted sum of signs, such as its chips or the cards on it. Its
style sets the weights, so one formula covers a wide range of players.
"""

import numpy as np

from vabanque_protocol.games.vabanque.rules import CARDS, MAX_STEPS

from ....engine.layout import Array
from ....engine.state import Seen
from ....engine.vabanque.fields import BLUFF, CHEAT, PHASES, RAISE
from ..course import Rules, Style
from ..network import games_last
from .model import Ring

PLAIN = 0.12  # the share of the rivals that just go for the most chips
_AIMLESS = 0.03  # and of those that play at random
_MUST = 20  # a weight that no other outweighs

# For each choice and sign: the weight of a plain rival, and the range of the others' weights.
_RULES: dict[str, Rules] = {
    "start": {"company": (0, -1, 0.3)},
    "chip": {
        "rich": (1, -1.2, 1.2),
        "near": (_MUST, -0.5, 5),
        "company": (0, -1, 0.25),
        "top": (0, -1.2, 0.2),
        "richest": (0, -0.6, 0.6),
        "far": (0, -0.6, 0.6),
        "here": (0, -0.3, 1.5),
        "own_chips": (0, -0.6, 1),
    },
    "raise": {
        "rich": (1, 0.8, 1.2),
        "near": (_MUST, 1, _MUST),
        "safe": (0, 0, 2),
        "marked": (0, -1.2, 0.1),
        "top": (0, -1, 0),
        "richest": (0, -0.8, 0),
        "traffic": (0, -0.5, 0.1),
        "own_cheat": (0, -1.5, 2),
    },
    "cheat": {
        "rich": (1, 0.7, 1.2),
        "traffic": (0, 0.2, 1.2),
        "leader": (0, 0, 1.5),
        "raised": (0, 0, 2),
        "safe": (0, -0.3, 1),
        "near": (0, -1, 0.3),
        "target": (-_MUST, -3, 4),
        "pawns": (0, 0, 0.6),
    },
    "bluff": {
        "rich": (0, 0, 1.2),
        "traffic": (0, 0, 1),
        "near": (0, -1, 2),
        "target": (0, -2, 4),
        "whim": (0, 0, 6),
        "own_cheat": (0, -4, 1),
        "marked": (0, -1, 0.5),
        "luck": (1, 0, 1.5),
    },
    "walk": {
        "rich": (1, 0.7, 1.2),
        "raised": (0, 0.5, 1.3),
        "safe": (0, 0.4, 2),
        "marked": (0, -1, 0),
        "own_raise": (0, -0.4, 1.5),
        "own_cheat": (0, -0.6, 1.2),
        "top": (0, -0.6, 0),
        "cheated": (0, -0.8, 0),
    },
}
_TEMPER = ("kind", "noise", "order", "lure", "suspicion", "insight", "memory", *CARDS)
TRAITS = len(_TEMPER) + sum(map(len, _RULES.values()))


class Rivals:
    """These are the scripted rivals that are to move in many games."""

    def __init__(self, seen: Seen, traits: Array, rng: np.random.Generator) -> None:
        self._seen, self._rng, self._ring = seen, rng, Ring.of(seen)
        self._count = len(self._ring.chips)
        self._temper = dict(zip(_TEMPER, traits, strict=False))
        self._is_plain = self._temper["kind"] < PLAIN
        self._style = Style(_RULES, traits[len(_TEMPER) :], self._is_plain)

    def worths(self) -> Array:
        """Return what each move seems worth, in the order of the policy's rows."""
        phase = PHASES[self._seen.common["phase"][0].argmax()]
        choices = {"start": ["start"], "chips": ["chip"], "cards": CARDS, "walk": ["walk"]}[phase]
        temper, shape = self._temper, self._ring.chips.shape
        worths = np.zeros((len(_RULES), *shape), np.float32)
        blur = np.where(temper["kind"] > 1 - _AIMLESS, 1000, 0.003 + 0.5 * temper["noise"] ** 4)
        signs = self._chip_signs() if phase in ("start", "chips") else self._card_signs()
        for row, choice in enumerate(_RULES):
            if choice in choices:
                worths[row] = self._style.worth(choice, signs) + 3 * blur * self._uniform(shape)
        if phase == "cards":
            fixed = np.array([temper[card] for card in CARDS])
            order = np.where(temper["order"] < 0.4, fixed, self._uniform(fixed.shape))
            order = np.where(self._is_plain, -np.arange(len(CARDS))[:, None], order)
            is_next = np.where(games_last(self._seen.secret["hand"]), order, -np.inf).argmax(axis=0)
            worths[2:5] -= 1e4 * (np.arange(len(CARDS))[:, None] != is_next)[:, None]
        return worths.reshape(-1, worths.shape[-1])

    def _chip_signs(self) -> dict[str, Array]:
        chips, steps, near, _, richest = self._ring
        placed = self._seen.seats["chips_placed"][:, 0, : self._count]
        return {
            "rich": np.log(chips + 4),
            "top": chips == chips.max(axis=0),
            "richest": richest[0],
            "near": near[0],
            "far": near[0] * steps[0] / MAX_STEPS,
            "here": steps[0] == 0,
            "company": near[1:].sum(axis=0, dtype=np.float32),
            "own_chips": games_last(placed) > 0,
        }

    def _card_signs(self) -> dict[str, Array]:
        (chips, _, near, _, richest), seats = self._ring, self._seen.seats
        own = games_last(self._seen.secret["laid"][:, :, : self._count]).swapaxes(0, 1)
        cards, pawns = self._of_rivals("cards"), self._of_rivals("pawn")
        (raises, cheats), visits = cards * self._suspected(pawns), self._visits(cards)
        tables = np.arange(1, self._count + 1)[:, None]
        leads = games_last(seats["place"][:, 1:]).argmin(axis=0)
        signs = {
            "rich": np.log(chips + 0.3),
            "top": chips == chips.max(axis=0),
            "richest": richest[0],
            "near": near[0],
            "marked": cards.any(axis=0),
            "safe": np.log(np.maximum(1 - cheats, 0.02)).sum(axis=0),
            "raised": np.log(1 + own[RAISE] + raises.sum(axis=0)),
            "traffic": np.log(visits.sum(axis=0) + 0.02),
            "leader": visits[leads, :, np.arange(len(leads))].T,
            "pawns": pawns.any(axis=0),
            "cheated": (self._last_cheats()[:, None] == tables).any(axis=0),
            "own_raise": own[RAISE],
            "own_cheat": own[CHEAT],
            "luck": -np.log(1e-9 - np.log(self._uniform(chips.shape) + 1e-9)),
        }
        # Its target is the table of its raise, whether that is laid yet or not.
        planned = self._style.worth("raise", signs) + 1e3 * own[RAISE]
        target = tables == planned.argmax(axis=0) + 1
        return signs | {"target": target, "whim": target & (self._uniform(leads.shape) < 0.5)}

    def _last_cheats(self) -> Array:
        """Return the table of each rival's cheat in the round before, or 0."""
        done = int(self._seen.common["round"][0].argmax())
        return games_last(self._seen.seats["reveals"][:, 1:, max(done - 1, 0), CHEAT])

    def _uniform(self, shape: tuple[int, ...]) -> Array:
        return self._rng.random(shape, np.float32)

    def _of_rivals(self, field: str) -> Array:
        """Return a field that has a number for each table, as [rivals, tables, games]."""
        return games_last(self._seen.seats[field][:, 1:, : self._count]).swapaxes(0, 1)

    def _visits(self, cards: Array) -> Array:
        """Return the chance that each rival stops at each table."""
        chips, near = self._ring.chips, self._ring.near[1:]
        pull = near * ((chips + 0.3) / (chips.max(axis=0) + 1)) ** (1 + 7 * self._temper["lure"])
        pull *= 1 + self._temper["insight"] * cards
        visits: Array = pull / (pull.sum(axis=1, keepdims=True) + 1e-20)
        return visits

    def _suspected(self, pawns: Array) -> Array:
        """Return the chance that a card is a raise, and a cheat, as [2, rivals, tables, games]."""
        temper, seats, ring = self._temper, self._seen.seats[:, 1:], self._ring
        near, richest = ring.near[1:], ring.richest[1:]
        # A card is likelier a raise where its owner can go, and more so where its owner went.
        went = games_last(seats["walked"])[:, None] * pawns
        tilt = np.maximum(2 * temper["insight"] - 0.7, 0) * (0.35 * near + 0.15 * went - 0.25)
        usual = np.array([1 / 3 + tilt, 0.2 + 0.25 * temper["suspicion"] - tilt]).clip(0.02)
        habits = games_last(seats["table_habit"])[:, :, :, None]  # [spots, kinds, rivals, 1, games]
        counts = richest * habits[0] + (near & ~richest) * habits[1] + ~near * habits[2]
        memory = np.maximum(2 * temper["memory"] - 1, 0)
        chances: Array = (usual + memory * counts[:BLUFF]) / (1 + memory * counts.sum(axis=0))
        return chances
