"""This module explains Riffifi's moves for hints and reviews."""

import math
from collections.abc import Iterator

import numpy as np

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.riffifi.cards import HIGHEST
from vabanque_protocol.games.riffifi.rules import CHIPS_PER_COLOUR

from ....engine.base import Engine
from ....engine.layout import Array
from ..coach import Coach, Remark, sentence, spelled_out
from ..model import softmax
from .heuristics import Count, counter

_ROUND_SPREAD = 5.0  # in points. Fitted to the winners of the expert's games against itself
_SURVIVES = 0.45  # about a card's chance to outlast each lower one


class RiffifiCoach(Coach):
    """This coach explains a card by what it collects, what it spoils and its worth if kept."""

    def chances(self, engine: Engine) -> Array:
        rounds = engine.state.common["rounds_left"][:, None] + 1
        return softmax(engine.scores() / (_ROUND_SPREAD * np.sqrt(rounds)))

    @property
    def spread(self) -> float:
        return _ROUND_SPREAD * math.sqrt(self.turn.options["rounds"])

    def gain(self, move: Move, lead: float) -> str:
        card = f"{move['colour']} {move['value']}"
        if lead < 0.1:
            return sentence(f"{card} does more against the rivals who matter for the win")
        return sentence(
            f"{card} does about {lead:.1f} points better against your rivals this round"
        )

    def remarks(self, move: Move) -> list[Remark]:
        colour, count = move["colour"], counter(self.turn)(move)
        found = [*self._collecting(colour, count), *self._spoiling(colour, count)]
        found += self._keeping(colour, count)
        return [Remark(topic, worth, sentence(text)) for topic, worth, text in found]

    def _collecting(self, colour: str, card: Count) -> Iterator[tuple[str, float, str]]:
        view, name = self.turn.view, f"{colour} {card.value}"
        held, supply = view["loot"][self.turn.seat][colour], view["supply"][colour]
        chips = min(card.value, CHIPS_PER_COLOUR - held)
        if not card.stays_up:  # weighs more than any mere risk, so that it is always said
            yield "safe", -HIGHEST, f"{name} is knocked out at once by the {colour} {card.up}"
            return
        if card.below:
            risk = 1 - _SURVIVES**card.below
            text = f"{_out(card.below, 'lower', colour)} to knock out {name}"
            yield "safe", -card.value * risk, text
        elif chips:
            yield "safe", chips, f"no rival has a lower {colour}, so {name} is sure to collect"
        if chips < card.value:
            text = f"you hold {held} of the {CHIPS_PER_COLOUR} {colour} chips already"
            yield "full", chips - card.value, text
        if chips > supply and card.below < 2:
            richest = max(self.rivals, key=lambda seat: view["loot"][seat][colour])
            left = f"has only {supply}" if supply else "is empty"
            text = f"the {colour} supply {left}, so {name} would take from {self.names[richest]}"
            yield "take", 1.2 * (chips - supply) * _SURVIVES**card.below, text

    def _spoiling(self, colour: str, card: Count) -> Iterator[tuple[str, float, str]]:
        for up in self.turn.view["face_up"]:
            if up["colour"] == colour and card.stays_up:
                victim = f"{self.names[up['seat']]}'s {colour} {card.up}"
                text = f"{colour} {card.value} knocks out {victim}"
                yield "spoil", 0.7 * card.up, text

    def _keeping(self, colour: str, card: Count) -> Iterator[tuple[str, float, str]]:
        name, turns = f"{colour} {card.value}", len(self.turn.legal) - 1
        higher = _out(card.theirs, "higher", colour)
        if card.theirs and not card.below and not card.up and turns > 1:
            if card.value <= 3:
                yield "keep", -0.4 * card.theirs, f"{higher} for {name} to knock out later"
            else:
                yield "early", -0.8 * card.theirs, f"{higher} to take back what {name} collects"
        if card.below and card.mine and turns > 1:
            text = f"{name} may draw out a lower {colour}, which makes your higher one safer"
            yield "clear", 0.5 * card.mine, text
        if card.below > 1:
            text = f"{name} is a gamble against {spelled_out(card.below, f'lower {colour}')}"
            yield "spare", 0.1 * card.below, f"{text}, but saves your other cards"
        elif card.value <= 3:
            yield "spare", 0.1, f"{name} risks little, and your other cards can wait"
        elif card.below and card.stays_up:
            yield "spare", 0.2, f"only one lower {colour} is still out, so {name} may get through"
        if not card.stays_up:
            yield "wait", 0.05, f"giving up {name} lets your other cards wait for a better moment"


def _out(count: int, rank: str, colour: str) -> str:
    return f"{spelled_out(count, f'{rank} {colour}')} {'is' if count == 1 else 'are'} still out"
