"""This module explains Vabanque's moves for hints and reviews."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.vabanque.rules import CHIP_PAYS, LETTERS, ROUNDS, reach
from vabanque_protocol.text import listing

from ....engine.base import Engine
from ....engine.layout import Array
from ....engine.vabanque.fields import CHEAT, SMALLEST_CHIP
from ..coach import Argument, Coach, spelled_out
from ..model import softmax

# Before rounds 2, 3 and 4, in what the richest table pays. Fitted to the winners of the expert's
# games against itself.
_SCORE_SPREAD = (4.3, 2.7, 1.45)
_EFFORT, _MOST_EFFORT = 2.5, 3
_NOTABLE = 0.15  # from this chance of a cheat on, it speaks against a table,
_RISKY = 0.35  # and from this one on, the table is a gamble
_POSITIONS = 400  # imagined positions, for estimating that chance


class _Table(NamedTuple):
    """This holds the facts that the seat knows or guesses about one table."""

    number: int
    letter: str
    pays: int  # before any raise
    is_near: bool  # to its own pawn
    visitors: list[int]  # the rivals who can reach it
    drawn: list[int]  # those of them who can reach no richer table
    cards: list[int]  # the owner of each rival's card there
    risk: float  # that one of those is a cheat
    own: list[str]  # its own cards there


class VabanqueCoach(Coach):
    """This coach explains a move by its table's chips, its cards and who can reach it."""

    phases = ("start", "chips", "cards", "walk")
    spread = 110_000  # fitted like `_SCORE_SPREAD`, and much the same after each round
    opposites: ClassVar = {
        "reach": ["share"],
        "alone": ["share", "reach"],
        "near": ["reach"],
        "build": ["poor"],
        "loot": ["draw"],
        "drawn": ["draw"],
        "safe": ["risk", "chips"],
        "most": ["chips"],
    }

    def chances(self, engine: Engine) -> Array:
        common = engine.state.common
        top = common["chips"].max(axis=1, keepdims=True) * float(SMALLEST_CHIP * CHIP_PAYS)
        return softmax(engine.scores() / (top * _SCORE_SPREAD[self.turn.view["round"] - 1]))

    @property
    def effort(self) -> float:
        # A hint searches each card in hand, so they share a limit.
        weight = len(self.kinds) * self.playouts.model.importance(self.playouts.root)
        return min(_EFFORT, _MOST_EFFORT / max(weight, 1))

    def kind(self, move: Move) -> str:
        """Compare a card only with itself at other tables, since any order of cards is sound."""
        return str(move.get("card", ""))

    def is_hidden(self, move: Move) -> bool:
        return "card" in move

    def name(self, move: Move) -> str:
        letter = LETTERS[self._table_of(move)]
        if move["action"] == "walk":
            return f"walking to {letter}" if move["steps"] else f"staying at {letter}"
        if move["action"] == "start":
            return f"starting at {letter}"
        return f"a {move.get('card', 'chip')} at {letter}"

    def amount(self, points: float) -> str:
        return f"{max(CHIP_PAYS, round(points, -3)):,.0f}"

    def arguments(self, move: Move) -> Iterator[Argument]:
        argue = {
            "start": self._start,
            "chip": self._chip,
            "raise": self._raise,
            "cheat": self._cheat,
            "bluff": self._bluff,
            "walk": self._walk,
        }[move.get("card", move["action"])]
        return argue(self._look_at(self._table_of(move)))

    @cached_property
    def _imagined(self) -> Engine:
        self.playouts.reseed("cheats")
        return self.playouts.imagine(_POSITIONS)

    def _near(self, seat: int) -> tuple[int, ...]:
        return reach(self.turn.view["pawns"][seat], len(self.turn.view["chips"]))

    def _table_of(self, move: Move) -> int:
        return self._near(self.turn.seat)[move["steps"]] if "steps" in move else int(move["table"])

    def _pays(self, table: int) -> int:
        return int(self.turn.view["chips"][table] * CHIP_PAYS)

    def _richest(self, seat: int) -> int:
        """Return the table with the most chips in a seat's reach."""
        return max(self._near(seat), key=self._pays)

    def _look_at(self, table: int) -> _Table:
        view, seat, pays = self.turn.view, self.turn.seat, self._pays(table)
        cheats = self._imagined.state.secret["laid"][self.rivals, :, CHEAT, table]
        has_pawns = view["phase"] != "start"
        visitors = [rival for rival in self.rivals if has_pawns and table in self._near(rival)]
        return _Table(
            table,
            LETTERS[table],
            pays,
            is_near=has_pawns and table in self._near(seat),
            visitors=visitors,
            drawn=[rival for rival in visitors if 0 < pays == self._pays(self._richest(rival))],
            cards=[c["seat"] for c in view["cards"] if c["table"] == table and c["seat"] != seat],
            risk=float(cheats.any(axis=0).mean()),
            own=[card["card"] for card in self.turn.private["laid"] if card["table"] == table],
        )

    def _who(self, seats: Sequence[int]) -> str:
        """Name one or two rivals, and count more."""
        if len(seats) > 2:
            return spelled_out(len(seats), "rival")
        return listing((self.names[seat] for seat in sorted(seats)), "and")

    def _start(self, table: _Table) -> Iterator[Argument]:
        last = LETTERS[reach(table.number, len(self.turn.view["chips"]))[-1]]
        text = f"from {table.letter} you can reach {table.letter} to {last}"
        yield "start", 1, f"{text}, and no table has chips yet"

    def _chip(self, table: _Table) -> Iterator[Argument]:
        at, who, count = table.letter, self._who(table.visitors), len(table.visitors)
        after = table.pays + self.turn.view["chip_value"] * CHIP_PAYS
        if table.is_near:
            yield from self._sharing(table, after)
            yield from self._building(table, after)
        elif count:
            yield "reach", -2 - count, f"you cannot reach {at}, so a chip there is a gift to {who}"
            yield from self._baiting(table, after)
        else:
            yield "reach", -2, f"no pawn can reach {at} this round, not even yours"
            yield "idle", 0.1, f"no rival can reach {at}, so a chip there pays them nothing yet"

    def _sharing(self, table: _Table, after: int) -> Iterator[Argument]:
        at, who, count = table.letter, self._who(table.visitors), len(table.visitors)
        absent = [rival for rival in self.rivals if rival not in table.visitors]
        if not count:
            yield "reach", 3, f"only you can reach {at}, and a chip makes it pay {after:,}"
        elif absent:
            text = f"you can walk to {at} for its {after:,}, and {self._who(absent)} cannot"
            yield "reach", 2 * len(absent) / len(self.rivals), text
            if count == 1:
                yield "share", -0.3, f"a chip at {at} would help {who} as much as you"
            else:
                text = f"you would share {at} with {who}, who can reach it too"
                yield "share", -0.3 * count, text
        else:
            yield "share", -0.3 * count, f"every rival can reach {at}, so you gain nothing on them"
            text = f"every pawn can reach {at}, so its {after:,} makes good bait for your cheat"
            yield "bait", 0.6, text

    def _baiting(self, table: _Table, after: int) -> Iterator[Argument]:
        """Argue for a chip that only rivals can reach."""
        at, who, own = table.letter, self._who(table.visitors), self._richest(self.turn.seat)
        yield "bait", 0.3, f"a chip at {at} may lure {who} there, for you to cheat"
        yield "loot", 0.25, f"with this chip, a cheat at {at} wins {after:,} if a rival stops there"
        drawn = [rival for rival in table.visitors if after >= self._pays(self._richest(rival))]
        if drawn:
            text = f"at {after:,}, {at} is the best table for {self._who(drawn)}"
            yield "drawn", 0.4, f"{text}, so you know where to cheat"
        if self._pays(own) and (near := [r for r in table.visitors if own in self._near(r)]):
            text = f"chips at {at} may draw {self._who(near)} away from {LETTERS[own]}"
            yield "decoy", 0.3, f"{text}, your best table"

    def _building(self, table: _Table, after: int) -> Iterator[Argument]:
        at, richest = table.letter, self._richest(self.turn.seat)
        top, most = LETTERS[richest], self._pays(richest)
        if not most:
            yield "build", 1, f"no table in your reach has chips, so {at} gives you one to walk to"
        elif table.pays == most:
            if most == self._top:
                text = f"no table anywhere pays more than {at}, which you can reach"
            else:
                text = f"no table in your reach pays more than {at}"
            yield "build", 1, f"{text}, and it grows to {after:,}"
            yield "target", -0.4, f"another chip at {at} makes its {after:,} a target for cheats"
        elif after > most:
            text = f"a chip lifts {at} past {top}, to the best in your reach at {after:,}"
            yield "build", 1, text
        else:
            text = f"a chip at {at} gives you a second table beside {top}, so rivals must guess"
            yield "choice", 0.8, text
            if 2 * after <= most:
                text = f"even with a chip, {at} pays only {after:,}, against {most:,} at {top}"
                yield "poor", after / most - 1, text

    def _raise(self, table: _Table) -> Iterator[Argument]:
        at, pays, who = table.letter, table.pays, self._who(table.visitors)
        if not pays:
            yield "chips", -self._top, f"table {at} has no chips, so a raise there adds nothing"
        elif "cheat" in table.own and table.visitors:
            text = f"a raise adds {pays:,} for each pawn that your cheat catches at {at}"
            yield "cheat", pays * len(table.visitors), text
        elif not table.is_near:
            yield "reach", -pays, f"you cannot reach {at}, so your pawn would miss a raise there"
        if pays and table.is_near:
            if table.visitors:
                yield "near", pays, f"you can reach {at}, where a raise adds {pays:,}"
                text = f"a raise at {at} could pay {who} as well as you"
                yield "share", -0.2 * pays * len(table.visitors), text
            else:
                text = f"only your pawn can reach {at}, where a raise adds {pays:,}"
                yield "alone", 2 * pays, text
            yield from self._danger(table)
        if pays:
            yield from self._poor(table)
        if table.visitors:
            yield "hide", 1, f"a raise at {at} looks just like a cheat, and may keep {who} away"
        else:
            yield "hide", 1, f"no rival can reach {at}, so no rival's pawn shares a raise there"

    def _cheat(self, table: _Table) -> Iterator[Argument]:
        at, pays, who = table.letter, table.pays, self._who(table.visitors)
        yield from self._traffic(
            table, "a cheat there catches nobody", "a cheat there takes nothing"
        )
        if not (pays and table.visitors):
            yield "hide", 1, f"rivals cannot tell a cheat at {at} from a raise"
            return
        text = f"a cheat at {at}, which {who} can reach, takes {pays:,} for each pawn there"
        yield "loot", pays * len(table.visitors), text
        if table.drawn:
            text = f"table {at} is the richest that {self._who(table.drawn)} can reach"
            yield "drawn", 1.5 * pays * len(table.drawn), f"{text}, so it suits a cheat"
        if "raise" in table.own:
            text = (
                f"with your raise, a cheat at {at} takes {2 * pays:,} from a rival who stops there"
            )
            yield "raise", 2 * pays * len(table.visitors), text
        if len(table.cards) > 1:
            cards = spelled_out(len(table.cards), "card")
            text = f"{cards} at {at} may already scare pawns away from a cheat there"
            yield "crowd", -0.2 * pays * len(table.cards), text

    def _bluff(self, table: _Table) -> Iterator[Argument]:
        at, pays, who = table.letter, table.pays, self._who(table.visitors)
        yield from self._traffic(
            table, "a bluff there scares nobody", "a bluff there guards nothing"
        )
        if not (pays and table.visitors):
            yield "hide", 1, f"a bluff at {at} is out of the way, so it {self._spares(table)}"
        elif "cheat" in table.own:
            yield "cheat", -pays, f"a bluff at {at} may scare {who} off your own cheat"
            yield "hide", 1, f"a second card at {at} keeps {who} guessing at which is your cheat"
        else:
            text = f"a bluff at {at} may scare {who} off its {pays:,}"
            yield "loot", pays * len(table.visitors), text
            if "raise" in table.own:
                text = f"a bluff beside your raise at {at} may keep {who} from sharing it"
                yield "raise", 2 * pays * len(table.visitors), text

    def _spares(self, table: _Table) -> str:
        """Say where a bluff at this table does no harm."""
        for card in self.turn.private["laid"]:
            if card["card"] == "cheat" and card["table"] != table.number:
                return f"scares nobody off your cheat at {LETTERS[card['table']]}"
        return "scares no rival off any chips"

    def _walk(self, table: _Table) -> Iterator[Argument]:
        at, pays = table.letter, table.pays
        yield from self._next_round(table)
        if not pays:
            yield "chips", -self._top, f"table {at} has no chips, so it pays nothing"
            yield "starve", 1, f"no rival can gain by cheating you at {at}, which has no chips"
            return
        yield from self._poor(table)
        yield from self._danger(table)
        if "raise" in table.own:
            yield "raise", pays, f"your own raise lifts {at} from {pays:,} to {2 * pays:,} at least"
        if not table.cards:
            yield "safe", 1.1 * pays, f"no rival's card lies at {at}, so its {pays:,} is sure"
        elif table.risk < _RISKY:
            text = f"table {at} pays {pays:,} or more, and a cheat there is {_likely(table.risk)}"
            yield "safe", pays * (1 - table.risk), text
        elif pays == self._pays(self._richest(self.turn.seat)):
            text = f"table {at} pays {pays:,}, the most in your reach, unless a cheat lies there"
            yield "most", 0.5 * pays, text
        else:
            text = f"table {at} is a gamble, but pays {pays:,} unless a cheat lies there"
            yield "gamble", 1, text

    def _next_round(self, table: _Table) -> Iterator[Argument]:
        chips = self.turn.view["chips"]
        if self.turn.view["round"] == ROUNDS:
            return
        richest = max(reach(table.number, len(chips)), key=self._pays)
        at, top, most = table.letter, LETTERS[richest], self._pays(richest)
        if most < self._top:
            text = f"from {at}, the {self._top:,} at {LETTERS[chips.index(max(chips))]}"
            yield "next", (most - self._top) / 4, f"{text} is out of your reach next round"
        elif richest != table.number:
            yield "next", 2, f"from {at} you can reach the {most:,} at {top} next round"

    def _traffic(self, table: _Table, unvisited: str, empty: str) -> Iterator[Argument]:
        at, pays = table.letter, table.pays
        if not table.visitors:
            yield "draw", -self._top, f"no rival can reach {at}, so {unvisited}"
        elif not pays:
            yield "draw", -self._top, f"table {at} has no chips, so {empty}"
        elif not table.drawn:
            rival = table.visitors[0]
            richest = self._richest(rival)
            name, most, top = self.names[rival], self._pays(richest), LETTERS[richest]
            if 6 * pays < most:
                text = f"the {pays:,} at {at} will hardly draw {name} from the {most:,} at {top}"
            elif 3 * pays < most:
                text = f"table {at} offers {name} only {pays:,}, against {most:,} at {top}"
            else:
                text = f"the {most:,} at {top} may tempt {name} more than the {pays:,} at {at}"
            yield "draw", (pays - self._top) / 2, text

    def _poor(self, table: _Table) -> Iterator[Argument]:
        richest = self._richest(self.turn.seat)
        if 1.5 * table.pays < (most := self._pays(richest)):
            text = f"the chips at {table.letter} pay only {table.pays:,}"
            yield "chips", (table.pays - most) / 2, text

    def _danger(self, table: _Table) -> Iterator[Argument]:
        if table.risk >= _NOTABLE:
            who = self._who(list(set(table.cards)))
            cards = "a card" if len(table.cards) == 1 else spelled_out(len(table.cards), "card")
            text = f"with {cards} from {who} at {table.letter}, a cheat is {_likely(table.risk)}"
            yield "risk", -2 * table.pays * table.risk, text

    @property
    def _top(self) -> int:
        """What the richest table of all pays."""
        return int(max(self.turn.view["chips"]) * CHIP_PAYS)


def _likely(chance: float) -> str:
    if chance < 0.05:
        return "very unlikely"
    return "all but certain" if chance > 0.95 else f"about {round(chance, 1):.0%} likely"
