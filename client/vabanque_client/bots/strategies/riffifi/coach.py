"""This module explains Riffifi's moves for hints and reviews."""

import math
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from vabanque_protocol.games.base import Move, View
from vabanque_protocol.games.riffifi.cards import HIGHEST
from vabanque_protocol.games.riffifi.rules import CHIPS_PER_COLOUR
from vabanque_protocol.text import counted, listing

from ....engine.base import Engine
from ....engine.layout import Array
from ..coach import Argument, Coach, spelled_out
from ..model import softmax

# In points before the last round, and its power for more rounds. Fitted to the winners of the
# expert's games against itself.
_ROUND_SPREAD, _GROWTH = 5.2, 0.7
_HIGH = 7  # and above
_SURVIVES = 0.45  # about a card's chance to outlast each lower one


class _Card(NamedTuple):
    """This is a card in hand, with what the seat knows of its colour."""

    name: str
    colour: str
    value: int
    chips: int  # that it would collect
    lower: list[int]  # the values that the seat has not seen
    higher: list[int]
    own_higher: list[int]
    up: int  # the value that lies face up, or 0
    up_seat: int

    @property
    def survives(self) -> float:
        return _SURVIVES ** len(self.lower)

    @property
    def all_lower(self) -> str:
        return spelled_out(len(self.lower), f"lower {self.colour}")

    def these(self, values: list[int], last: str = "or") -> str:
        """Name cards of this colour, as in "red 1, 2 or 4"."""
        return f"{self.colour} {listing(values, last)}"


class RiffifiCoach(Coach):
    """This coach explains a card by what it collects, what it spoils and its worth if kept."""

    opposites: ClassVar = {"safe": ["full"], "take": ["full"]}
    phases = ("early", "middle", "late")

    @classmethod
    def phase(cls, view: View) -> str:
        """Split a round into thirds by the cards played, since the rules have no phases."""
        played = len(view["played"])
        return cls.phases[len(cls.phases) * played // (played + sum(view["hand_sizes"]))]

    def chances(self, engine: Engine) -> Array:
        rounds = engine.state.common["rounds_left"][:, None] + 1
        return softmax(engine.scores() / (_ROUND_SPREAD * rounds**_GROWTH))

    @property
    def spread(self) -> float:
        return _ROUND_SPREAD * math.pow(self.turn.options["rounds"], _GROWTH)

    @property
    def effort(self) -> float:
        # Playouts that reach the game's end are won or lost, so it takes more to tell moves apart.
        root = self.playouts.root
        return 4 if self.playouts.model.horizon(root) == root.length else 1

    def name(self, move: Move) -> str:
        return f"{move['colour']} {move['value']}"

    def amount(self, points: float) -> str:
        return counted(max(1, round(points)), "point")

    def arguments(self, move: Move) -> Iterator[Argument]:
        card = self._look_at(move)
        if len(self.moves) == 1:
            yield "last", 1, self._last(card)
        elif card.up and card.up < card.value:
            yield from self._lost(card)
        else:
            yield from self._risky(card) if card.lower else self._safe(card)
            yield from self._spoiling(card)
            yield from self._taking(card)
            yield from self._ending(card) if len(self.moves) == 2 else self._keeping(card)

    def _look_at(self, move: Move) -> _Card:
        view, colour, value = self.turn.view, move["colour"], move["value"]
        held = {own["value"] for own in self.moves if own["colour"] == colour}
        played = {card["value"] for card in view["played"] if card["colour"] == colour}
        out = sorted(set(range(1, HIGHEST + 1)) - held - played)
        up = next((card for card in view["face_up"] if card["colour"] == colour), None)
        return _Card(
            self.name(move),
            colour,
            value,
            chips=min(value, CHIPS_PER_COLOUR - view["loot"][self.turn.seat][colour]),
            lower=[other for other in out if other < value],
            higher=[other for other in out if other > value],
            own_higher=sorted(other for other in held if other > value),
            up=up["value"] if up else 0,
            up_seat=up["seat"] if up else self.turn.seat,
        )

    def _face_up(self, card: _Card) -> str:
        return f"{self.names[card.up_seat]}'s {card.colour} {card.up}"

    def _others(self, card: _Card) -> list[_Card]:
        """Return the other cards in hand, the most promising first."""
        others = [self._look_at(move) for move in self.moves if self.name(move) != card.name]
        return sorted(others, key=lambda other: -other.chips * other.survives)

    def _last(self, card: _Card) -> str:
        if card.up > card.value:
            return f"your last card, {card.name}, knocks out {self._face_up(card)}"
        return f"you have only {card.name} left to play"

    def _lost(self, card: _Card) -> Iterator[Argument]:
        name, up = card.name, self._face_up(card)
        text = f"{name} is knocked out at once by {up}"
        if not card.lower and len(self.moves) > 2:
            text += ", but is safe on a later turn"
        elif card.value >= _HIGH:
            text = f"{name} would be thrown away, as {up} knocks it out at once"
        yield "safe", -2 * HIGHEST, text  # it outweighs any mere risk, so that it is always said
        kept = self._others(card)[0].name
        yield "spare", 0.05, f"giving up {name} to {up} lets you keep {kept} for later"

    def _safe(self, card: _Card) -> Iterator[Argument]:
        name, colour, chips = card.name, card.colour, counted(card.chips, "chip")
        if not card.chips:
            yield "spare", 0.05, f"you have every {colour} chip, so {name} is cheap to give up"
        elif not card.higher:
            text = f"no rival has a {colour} card left, so {name} collects {chips} for good"
            yield "safe", card.chips, text
        elif card.value == 1:
            yield "safe", 1, f"nothing beats a 1, so {name} is sure to collect its chip"
        else:
            text = f"no rival has a lower {colour}, so {name} is sure to collect {chips}"
            yield "safe", card.chips, text

    def _risky(self, card: _Card) -> Iterator[Argument]:
        name, count, any_lower = card.name, len(card.lower), card.these(card.lower)
        chips, risk = counted(card.chips, "chip"), -card.value * (1 - card.survives)
        if count == 1:
            yield "safe", risk, f"{name} collects nothing if a rival answers with {any_lower}"
        elif count <= 3:
            lower = card.these(card.lower, "and")
            yield "safe", risk, f"{lower} are still out, and each would knock out {name}"
        else:
            yield "safe", risk, f"any of {card.all_lower} still out would knock out {name}"
        if not card.chips:
            yield "spare", 0.3, f"with every {card.colour} chip yours, {name} has nothing to lose"
        elif card.value <= 3:
            yield "spare", 0.3, f"if {any_lower} knocks out {name}, you miss only {chips}"
        elif count == 1:
            yield "odds", 0.3 * card.chips, f"only {any_lower} can keep {name} from its {chips}"
        elif count <= 3:
            yield "odds", 0.4, f"{name} wins {chips} unless a rival spends {any_lower} on it"
        else:
            text = f"{name} is a long shot against {card.all_lower}, so it is cheap to give up"
            yield "spare", 0.1 * count, text
        if len(self.moves) > 2 and card.own_higher:
            bait = any_lower if count <= 3 else f"a lower {card.colour}"
            safer = card.these(card.own_higher[-1:])
            yield "clear", 0.6, f"{name} may draw out {bait}, which makes your {safer} safer"
        elif len(self.moves) > 2 and count > 1:
            kept = self._others(card)[0]
            if kept.chips * kept.survives > card.chips * card.survives:
                text = f"{name} will likely be lost anyway, and playing it saves {kept.name}"
                yield "stall", 0.3, text

    def _spoiling(self, card: _Card) -> Iterator[Argument]:
        if not card.up:
            return
        view, victim = self.turn.view, card.up_seat
        held = [loot[card.colour] for loot in view["loot"]]
        denied = min(card.up, CHIPS_PER_COLOUR - held[victim])
        totals = [
            view["points"][seat] + sum(loot.values()) for seat, loot in enumerate(view["loot"])
        ]
        is_richest = all(held[self.turn.seat] > held[r] for r in self.rivals if r != victim)
        if denied > view["supply"][card.colour] and is_richest:
            so = ", which was about to take chips from you"
        elif denied and sum(total >= totals[victim] for total in totals) == 1:
            so = ", which slows the leader"
        elif card.value == 1:
            so = ", and no card can answer a 1"
        elif card.chips and not card.lower:
            so = f", and is then sure to collect {counted(card.chips, 'chip')}"
        elif denied >= _HIGH:
            so = f", so {self.names[victim]} misses {denied} chips"
        else:
            so = " before it can collect"
        yield "spoil", 0.7 * denied, f"{card.name} knocks out {self._face_up(card)}{so}"

    def _taking(self, card: _Card) -> Iterator[Argument]:
        view, name, colour = self.turn.view, card.name, card.colour
        supply, held = view["supply"][colour], view["loot"][self.turn.seat][colour]
        if card.chips < card.value:
            text = f"you hold {held} of the {CHIPS_PER_COLOUR} {colour} chips, so {name} adds"
            yield "full", card.chips - card.value, f"{text} {card.chips or 'none'} at best"
        if card.chips > supply and len(card.lower) < 3:
            richest = self.names[max(self.rivals, key=lambda seat: view["loot"][seat][colour])]
            left = f"has only {supply}" if supply else "is empty"
            text = f"the {colour} supply {left}, so {name} would take chips from {richest}"
            yield "take", 1.5 * (card.chips - supply) * card.survives, text

    def _keeping(self, card: _Card) -> Iterator[Argument]:
        name, colour = card.name, card.colour
        if card.up:
            return
        if card.lower:
            if len(card.lower) <= 2 and card.value > 3:
                text = f"{name} would be safe later, once {card.these(card.lower, 'and')}"
                verb = "is" if len(card.lower) == 1 else "are"
                yield "ripen", -card.chips * card.survives, f"{text} {verb} gone"
            return
        if card.higher and card.value <= 3:
            victims = card.these(card.higher[-2:])
            yield "keep", -0.4 * len(card.higher), f"{name} is worth keeping to knock out {victims}"
        elif card.higher and card.chips + sum(card.higher) > self.turn.view["supply"][colour]:
            thieves = card.these(card.higher[-2:])
            text = f"if {name} collects now, {thieves} may take chips back when the supply runs out"
            yield "early", -0.8 * len(card.higher), text
        if not card.higher:
            text = f"{name} loses nothing by waiting, as the rivals are out of {colour}"
        elif card.value == 1:
            text = f"{name} can never be knocked out, so there is no hurry to play it"
        else:
            text = f"{name} can wait, since no rival has a lower {colour} to stop it"
        yield "wait", -0.5, text

    def _ending(self, card: _Card) -> Iterator[Argument]:
        """Argue over the last two cards, of which only the first can collect."""
        (last,) = self._others(card)
        if self.turn.options["last_cards_pay"]:
            return
        if last.chips * last.survives > card.chips * card.survives and not 0 < last.up < last.value:
            text = f"{card.name} leaves {last.name} as your last card, which never collects"
            yield "last", card.chips * card.survives - last.chips * last.survives, text
