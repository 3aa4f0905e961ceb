"""Vabanque has no chance. Its secrets are the names of the cards that lie face down."""

from collections.abc import Collection, Iterator
from random import Random
from typing import Any

import numpy as np

from vabanque_protocol.games.base import Move
from vabanque_protocol.games.vabanque.rules import CARDS

from ....bots.api import Turn, parts_of
from ....engine.layout import Array
from ....engine.vabanque.fields import MOST_TABLES
from ...encoding import action_of
from ..game import SpielGame
from ..state import SpielState

_MOVES = ("start", "chip", "card", "walk")  # their events have the same names


class VabanqueState(SpielState):
    """This is the OpenSpiel state of a game of Vabanque."""

    def recalled_text(self, seats: Collection[int]) -> str:
        return ", ".join(" ".join(map(str, move.values())) for move in self._as_seen(seats))

    def recalled_numbers(self, seat: int) -> Array:
        """Encode each move's table or steps, and its card if known, as [moves, 12 + 3]."""
        numbers = np.zeros((self.get_game().max_game_length(), MOST_TABLES + len(CARDS)))
        for row, move in zip(numbers, self._as_seen([seat]), strict=False):
            row[move["steps"] if "steps" in move else move["table"]] = 1
            if "card" in move:
                row[MOST_TABLES + CARDS.index(move["card"])] = 1
        return numbers

    def imagined_history(self, seat: int, rng: Random) -> list[int]:
        history: list[int] = self.history()
        names = [rng.sample(CARDS, len(CARDS)) for _ in range(self.num_players())]
        for step, owner in self._face_down([seat]):
            move = {**self.episode.moves[history[step]], "card": names[owner].pop()}
            history[step] = action_of("vabanque", move)
        return history

    @staticmethod
    def history_for(turn: Turn[Any, Any]) -> list[int]:
        shown = [card for e in turn.events if e["kind"] == "reveal" for card in e["cards"]]
        _, imagined, _ = parts_of(turn.imagine())
        names = iter([card["card"] for card in shown] + [laid.card for laid in imagined.cards])
        history = []
        for event in turn.events:
            if event["kind"] in _MOVES:
                name = next(names, "") if event["kind"] == "card" else ""
                move = {**event, "action": event["kind"], "card": name}
                history.append(action_of("vabanque", move))
        return history

    def _as_seen(self, seats: Collection[int]) -> list[Move]:
        moves = [self.episode.moves[action] for action in self.history()]
        for step, _ in self._face_down(seats):
            moves[step] = {"action": "card", "table": moves[step]["table"]}
        return moves

    def _face_down(self, seats: Collection[int]) -> Iterator[tuple[int, int]]:
        """Yield the step and the owner of each card whose name these seats do not know."""
        position = self.episode.rules_position
        walks = position.turn if position.phase == "walk" else 0
        first = self.episode.step - walks - len(position.cards)
        for step, laid in enumerate(position.cards, first):
            if laid.seat not in seats:
                yield step, laid.seat


class VabanqueGame(SpielGame):
    """This is the OpenSpiel game `python_vabanque`."""

    name, state = "vabanque", VabanqueState
