"""This module explains Vabanque's moves for hints and reviews."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.vabanque.rules import CHIP_PAYS, LETTERS, reach

from ....engine.base import Engine
from ....engine.layout import Array
from ....engine.vabanque.fields import CHEAT, SMALLEST_CHIP
from ..coach import Coach, Remark, sentence, spelled_out
from ..model import softmax

# Before rounds 2, 3 and 4, in what the richest table pays. Fitted to the winners of the expert's
# games against itself.
_SCORE_SPREAD = (5.0, 2.15, 1.1)
_RISKY = 0.35  # from this chance of a cheat on, it speaks against a table
_POSITIONS = 400  # imagined positions, for estimating that chance

_Found = Iterator[tuple[str, float, str]]


class _Table(NamedTuple):
    """This holds the facts that the seat knows or guesses about one table."""

    letter: str
    chips: int
    is_near: bool  # to its own pawn
    visitors: int  # the rivals who can reach it
    cards: int  # of rivals
    risk: float  # that one of those is a cheat
    own: list[str]  # its own cards there


class VabanqueCoach(Coach):
    """This coach explains a move by its table's chips, its cards and who can reach it."""

    spread = 110_000  # fitted like `_SCORE_SPREAD`, and much the same after each round

    def chances(self, engine: Engine) -> Array:
        common = engine.state.common
        top = common["chips"].max(axis=1, keepdims=True) * float(SMALLEST_CHIP * CHIP_PAYS)
        return softmax(engine.scores() / (top * _SCORE_SPREAD[self.turn.view["round"] - 1]))

    def alternatives(self, played: Move) -> list[Move]:
        """Compare a card only with itself at other tables, since any order of cards is sound."""
        return [move for move in self.turn.legal if move.get("card") == played.get("card")]

    def is_hidden(self, move: Move) -> bool:
        return "card" in move

    def gain(self, move: Move, lead: float) -> str:
        table = f"Table {LETTERS[self._table_of(move)]}"
        if lead < CHIP_PAYS:
            return f"{table} does more against the rivals who matter for the win."
        return f"{table} does about {round(lead, -3):,.0f} better against your rivals this round."

    def remarks(self, move: Move) -> list[Remark]:
        if move["action"] == "start":
            return [Remark("start", 1, "No table has chips yet, so the start matters little.")]
        table = self._look_at(self._table_of(move))
        speak = {
            "chip": self._chip,
            "raise": self._raise,
            "cheat": self._cheat,
            "bluff": self._bluff,
            "walk": self._walk,
        }[move.get("card", move["action"])]
        return [Remark(topic, worth, sentence(text)) for topic, worth, text in speak(table)]

    @cached_property
    def _imagined(self) -> Engine:
        return self.playouts.imagine(_POSITIONS)

    def _near(self, seat: int) -> tuple[int, ...]:
        return reach(self.turn.view["pawns"][seat], len(self.turn.view["chips"]))

    def _table_of(self, move: Move) -> int:
        return self._near(self.turn.seat)[move["steps"]] if "steps" in move else int(move["table"])

    def _look_at(self, table: int) -> _Table:
        view, seat = self.turn.view, self.turn.seat
        cheats = self._imagined.state.secret["laid"][self.rivals, :, CHEAT, table]
        return _Table(
            LETTERS[table],
            view["chips"][table],
            is_near=table in self._near(seat),
            visitors=sum(table in self._near(rival) for rival in self.rivals),
            cards=sum(card["table"] == table and card["seat"] != seat for card in view["cards"]),
            risk=float(cheats.any(axis=0).mean()),
            own=[card["card"] for card in self.turn.private["laid"] if card["table"] == table],
        )

    def _chip(self, table: _Table) -> _Found:
        letter, rivals = table.letter, spelled_out(table.visitors, "rival")
        if not table.is_near:
            yield "reach", -1 - table.visitors, f"you cannot reach {letter}, and {rivals} can"
            if table.visitors:
                text = f"chips at {letter} may lure {rivals} there, for you to cheat"
                yield "bait", 0.1 * table.visitors, text
        elif table.visitors == len(self.rivals):
            yield "reach", -1, f"every rival can reach {letter} too"
            yield "near", 0.1, f"you can reach {letter}, and can cheat the rivals who come too"
        else:
            others = f"only {rivals}" if table.visitors else rivals
            worth = len(self.rivals) - table.visitors
            yield "reach", worth, f"you can reach {letter}, and {others} can"

    def _raise(self, table: _Table) -> _Found:
        letter, chips = table.letter, table.chips
        if not chips:
            yield "chips", -self._most(), f"table {letter} has no chips to raise"
        elif "cheat" in table.own:
            text = f"a raise adds to what your cheat at {letter} takes"
            yield "cheat", chips * table.visitors, text
        if chips and table.is_near:
            text = f"you can reach {letter}, and a raise pays its {chips} chips again"
            yield "chips", chips, text
            yield from self._poor(table)
            yield from self._danger(table)
        elif "cheat" not in table.own:
            text = f"you cannot reach {letter}, so only a cheat could earn you this raise"
            yield "reach", -1 - chips, text
        if "cheat" not in table.own:
            yield "hide", 0.1, f"rivals cannot tell a raise at {letter} from a cheat"

    def _cheat(self, table: _Table) -> _Found:
        yield from self._traffic(table, "a cheat there takes nothing")
        if table.chips and table.visitors:
            rivals = spelled_out(table.visitors, "rival")
            text = f"{rivals} can reach {table.letter}, where your cheat would steal"
            yield "loot", table.chips * table.visitors, f"{text} what {table.chips} chips pay"
            if table.cards > 1:
                cards = spelled_out(table.cards, "card")
                text = f"{cards} at {table.letter} already scare pawns away"
                yield "crowd", -0.2 * table.chips * table.cards, text

    def _bluff(self, table: _Table) -> _Found:
        yield from self._traffic(table, "a bluff there scares nobody")
        if "cheat" in table.own:
            text = f"a bluff at {table.letter} scares rivals off your own cheat"
            yield "cheat", -table.chips, text
        elif table.chips and table.visitors:
            rivals = spelled_out(table.visitors, "rival")
            text = f"a bluff at {table.letter} may scare {rivals} off its {table.chips} chips"
            yield "loot", table.chips * table.visitors, text
        else:
            text = f"a bluff at {table.letter} is out of the way, and scares nobody off your cheat"
            yield "hide", 0.1, text

    def _walk(self, table: _Table) -> _Found:
        letter, chips = table.letter, table.chips
        if not chips:
            yield "chips", -self._most(), f"table {letter} has no chips, so it pays nothing"
            text = f"no rival can gain by cheating you at {letter}, which has no chips"
            yield "starve", 0.1, text
            return
        yield from self._poor(table)
        yield from self._danger(table)
        if "raise" in table.own:
            text = f"your own raise lies at {letter}, and pays its {chips} chips again"
            yield "raise", chips, text
        if not table.cards:
            text = f"no rival's card lies at {letter}, so its {chips} chips are sure"
            yield "risk", 1.1 * chips, text
        elif table.risk < _RISKY:
            text = f"{letter} has {chips} chips, and a cheat there is {_likely(table.risk)}"
            yield "risk", chips * (1 - table.risk), text
        elif chips == self._most():
            yield "chips", 0.5 * chips, f"{letter} has {chips} chips, the most in your reach"
        else:
            yield "chips", 0.1, f"the {chips} chips at {letter} are worth the risk of a cheat"

    def _traffic(self, table: _Table, so: str) -> _Found:
        top = max(self.turn.view["chips"])
        if not table.visitors:
            yield "loot", -top, f"no rival can reach {table.letter}, so {so}"
        elif not table.chips:
            yield "loot", -top, f"table {table.letter} has no chips, so {so}"
        elif 2 * table.chips < top:
            text = f"with only {table.chips} chips, {table.letter} draws few rivals"
            yield "poor", (table.chips - top) / 2, text

    def _poor(self, table: _Table) -> _Found:
        if 1.5 * table.chips < (most := self._most()):
            text = f"table {table.letter} has only {table.chips} chips"
            yield "poor", (table.chips - most) / 2, text

    def _danger(self, table: _Table) -> _Found:
        if table.risk >= _RISKY:
            cards = spelled_out(table.cards, "rival card")
            text = f"with {cards} at {table.letter}, a cheat there is {_likely(table.risk)}"
            yield "risk", -2 * table.chips * table.risk, text

    def _most(self) -> int:
        """Return the most chips at any table in the seat's reach."""
        return int(max(self.turn.view["chips"][table] for table in self._near(self.turn.seat)))


def _likely(chance: float) -> str:
    if chance < 0.05:
        return "very unlikely"
    return "all but certain" if chance > 0.95 else f"about {round(chance, 1):.0%} likely"
