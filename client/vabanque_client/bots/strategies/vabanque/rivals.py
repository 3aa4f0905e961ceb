"""This module holds the scripted rivals that the expert meets when it trains at Vabanque.

A rival scores each table by a weighted sum of signs, such as its chips or the cards on it. Its
style sets the weights, so one formula covers a wide range of players.
"""

import numpy as np

from vabanque_protocol.games.vabanque.rules import CARDS, MAX_STEPS, ROUNDS

from ....engine.layout import Array
from ....engine.state import Seen
from ....engine.vabanque.fields import BLUFF, CHEAT, PHASES, RAISE
from ..course import Rules, Style
from ..network import games_last
from .model import Ring

PLAIN = 0.06  # the share of the rivals that just go for the most chips
_AIMLESS = 0.03  # and of those that play at random
_MUST = 20  # a weight that no other outweighs

# For each choice and sign: the weight of a plain rival, and the range of the others' weights.
_RULES: dict[str, Rules] = {
    "start": {"company": (0, -2, 0.6)},
    "chip": {
        "rich": (1, -0.8, 1.5),
        "near": (_MUST, 0.01, 8),
        "company": (0, -2, 1.3),
        "alone": (0, 0, 1.5),
        "leader_near": (0, -1, 0.4),
        "top": (0, -1.2, 0.6),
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
        "traffic": (0, -0.5, 0.2),
        "company": (0, -1, 0.3),
        "own_cheat": (0, -1.5, 2),
    },
    "cheat": {
        "rich": (1, 0.7, 1.2),
        "traffic": (0, 0.2, 1.2),
        "leader": (0, 0, 2),
        "raised": (0, 0, 2),
        "safe": (0, -0.3, 1),
        "marked": (0, -1, 0.5),
        "top": (0, -0.8, 0.8),
        "near": (0, -1, 0.3),
        "target": (-_MUST, -4, 4),
        "pawns": (0, 0, 0.6),
    },
    "bluff": {
        "rich": (0, 0.1, 1.2),
        "traffic": (0, 0, 1),
        "raised": (0, 0, 1.2),
        "near": (0, -1, 2),
        "target": (0, -2, 4),
        "whim": (0, 0, 6),
        "prey": (0, -6, 2),
        "marked": (0, -1, 0.5),
        "luck": (1, 0, 1.5),
    },
    "walk": {
        "rich": (1, 0.7, 1.2),
        "raised": (0, 0.3, 1.3),
        "safe": (0, 0.3, 2.2),
        "marked": (0, -1.2, 0),
        "leaders_cards": (0, -0.8, 0),
        "gamble": (0, -0.6, 0),
        "own_raise": (0, -0.4, 1.5),
        "own_cheat": (0, -0.6, 1.2),
        "top": (0, -0.6, 0),
        "cheated": (0, -0.8, 0),
        "pawns": (0, -0.4, 0.4),
        "ahead": (0, 0, 0.5),
    },
}
_TEMPER = (
    *("kind", "focus", "noise", "modesty", "order"),
    *("lure", "foresight", "suspicion", "insight", "memory"),
    *CARDS,
)
TRAITS = len(_TEMPER) + sum(map(len, _RULES.values()))


class Rivals:
    """These are the scripted rivals that are to move in many games."""

    def __init__(self, seen: Seen, traits: Array, rng: np.random.Generator) -> None:
        self._seen, self._rng, self._ring = seen, rng, Ring.of(seen)
        self._count = len(self._ring.chips)
        self._temper = dict(zip(_TEMPER, traits, strict=False))
        self._is_plain = self._temper["kind"] < PLAIN
        # People heed few signs. Those who heed all have a muddled style, and lose.
        ignored = 0.3 + 0.65 * self._temper["focus"]
        self._style = Style(_RULES, traits[len(_TEMPER) :], self._is_plain, ignored)
        self._leader = games_last(seen.seats["place"][:, 1:]).argmin(axis=0)  # among its rivals

    def worths(self) -> Array:
        """Return what each move seems worth, in the order of the policy's rows."""
        phase = PHASES[self._seen.common["phase"][0].argmax()]
        choices = {"start": ["start"], "chips": ["chip"], "cards": CARDS, "walk": ["walk"]}[phase]
        temper, shape = self._temper, self._ring.chips.shape
        worths = np.zeros((len(_RULES), *shape), np.float32)
        blur = np.where(temper["kind"] > 1 - _AIMLESS, 1000, 0.003 + 0.5 * temper["noise"] ** 4)
        signs = self._chip_signs()
        if phase in ("cards", "walk"):
            signs |= self._card_signs(signs)
        # Some now and then take the second best table, to be less predictable.
        is_modest = (self._uniform(shape[1:]) < temper["modesty"] - 0.65) & (phase != "walk")
        for row, choice in enumerate(_RULES):
            if choice in choices:
                worth = self._style.worth(choice, signs) + 3 * blur * self._uniform(shape)
                worths[row] = worth - 100 * is_modest * (worth == worth.max(axis=0))
        if phase == "cards":
            fixed = np.array([temper[card] for card in CARDS])
            disorder = np.maximum(temper["order"] - 0.4, 0) ** 2 * 30
            order = fixed + disorder * self._uniform(fixed.shape)
            order = np.where(self._is_plain, -np.arange(len(CARDS))[:, None], order)
            is_next = np.where(games_last(self._seen.secret["hand"]), order, -np.inf).argmax(axis=0)
            worths[2:5] -= 1e4 * (np.arange(len(CARDS))[:, None] != is_next)[:, None]
        return worths.reshape(-1, worths.shape[-1])

    def _chip_signs(self) -> dict[str, Array]:
        chips, steps, near, _, richest = self._ring
        placed = self._seen.seats["chips_placed"][:, 0, : self._count]
        company = near[1:].sum(axis=0, dtype=np.float32)
        return {
            "rich": np.log(chips + 4),
            "top": chips == chips.max(axis=0),
            "richest": richest[0],
            "near": near[0],
            "far": near[0] * steps[0] / MAX_STEPS,
            "here": steps[0] == 0,
            "company": np.log(1 + company),
            "alone": company == 0,
            "leader_near": self._of_leader(near[1:]),
            "own_chips": games_last(placed) > 0,
        }

    def _card_signs(self, chip_signs: dict[str, Array]) -> dict[str, Array]:
        chips, tables = self._ring.chips, np.arange(self._count)[:, None]
        own = games_last(self._seen.secret["laid"][:, :, : self._count]).swapaxes(0, 1)
        cards, pawns = self._of_rivals("cards"), self._of_rivals("pawn")
        raises, cheats = cards * self._suspected(pawns)
        raised = np.log(1 + own[RAISE] + raises.sum(axis=0))
        safe, visits = np.log(np.maximum(1 - cheats, 0.02)).sum(axis=0), self._visits(cards, raised)
        is_last = self._seen.common["round"][0, ROUNDS - 1] > 0
        ahead = chips[(tables + np.arange(MAX_STEPS + 1)) % self._count].max(axis=1)
        signs: dict[str, Array] = chip_signs | {
            "rich": np.log(chips + 0.3),
            "marked": cards.any(axis=0),
            "safe": safe,
            "gamble": safe * is_last * (self._seen.seats["place"][:, 0] > 1),
            "raised": raised,
            "traffic": np.log(visits.sum(axis=0) + 0.02),
            "leader": self._of_leader(visits),
            "leaders_cards": self._of_leader(cards),
            "pawns": pawns.any(axis=0),
            "cheated": (self._last_cheats()[:, None] == tables + 1).any(axis=0),
            "ahead": np.log(ahead + 1) * (not is_last),
            "own_raise": own[RAISE],
            "own_cheat": own[CHEAT],
            "luck": -np.log(1e-9 - np.log(self._uniform(chips.shape) + 1e-9)),
        }
        # The tables of its raise and of its cheat, whether those are laid yet or not.
        for sign, kind in (("target", RAISE), ("prey", CHEAT)):
            planned = self._style.worth(CARDS[kind], signs) + 1e3 * own[kind]
            signs[sign] = tables == planned.argmax(axis=0)
        return signs | {"whim": signs["target"] & (self._uniform(chips.shape[1:]) < 0.5)}

    def _last_cheats(self) -> Array:
        """Return the table of each rival's cheat in the round before, or 0."""
        done = int(self._seen.common["round"][0].argmax())
        return games_last(self._seen.seats["reveals"][:, 1:, max(done - 1, 0), CHEAT])

    def _uniform(self, shape: tuple[int, ...]) -> Array:
        return self._rng.random(shape, np.float32)

    def _of_rivals(self, field: str) -> Array:
        """Return a field that has a number for each table, as [rivals, tables, games]."""
        return games_last(self._seen.seats[field][:, 1:, : self._count]).swapaxes(0, 1)

    def _of_leader(self, by_rival: Array) -> Array:
        leaders: Array = by_rival[self._leader, :, np.arange(len(self._leader))].T
        return leaders

    def _visits(self, cards: Array, raised: Array) -> Array:
        """Return the chance that each rival stops at each table."""
        chips, near, temper = self._ring.chips, self._ring.near[1:], self._temper
        appeal = np.log((chips + 0.3) / (chips.max(axis=0) + 1))
        appeal += (2 * temper["foresight"] - 0.8) * raised
        pull = near * np.exp(7 * temper["lure"] ** 2 * appeal) * (1 + temper["insight"] * cards)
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
