"""Vabanque behind the `Game` interface."""

from collections.abc import Sequence
from functools import cache
from random import Random

from ...errors import bad_request, illegal_move
from ...validation import between, boolean, describe, one_of
from ..base import Deals, Game, Knowledge, Move, Options
from . import rules, views
from .imagine import imagine
from .rules import CARDS, MAX_STEPS, Position, Result

_ACTION = {"start": "start", "chips": "chip", "cards": "card", "walk": "walk"}


class Vabanque(Game[Position]):
    name = "vabanque"
    player_counts = range(3, 7)

    def default_options(self, players: int) -> Options:
        return {"free_start": False}

    def check_options(self, players: int, options: Options) -> Options:
        return {"free_start": boolean("options.free_start", options["free_start"])}

    def start(self, players: int, options: Options, deals: Deals) -> Result:
        if deals:
            raise bad_request("`deals` must be empty: nothing is dealt in Vabanque.")
        return rules.begin(players, options["free_start"])

    def to_move(self, position: Position) -> tuple[int, ...]:
        return () if position.phase == "over" else (position.mover,)

    def legal(self, position: Position, seat: int) -> Sequence[Move]:
        hand = tuple(views.private(position, seat)["hand"]) if position.phase == "cards" else ()
        return _moves(_ACTION[position.phase], len(position.chips), hand)

    def check_move(self, position: Position, seat: int, move: Move) -> Move:
        action, tables = _ACTION[position.phase], len(position.chips)
        if move.get("action") != action:
            raise illegal_move(
                f'`action` must be "{action}" in the {position.phase} phase, '
                f"but it is {describe(move.get('action'))}."
            )
        if action == "walk":
            return _moves(action, tables, ())[between("steps", move.get("steps"), 0, MAX_STEPS)]
        hand: tuple[str, ...] = ()
        if action == "card":
            hand = (one_of("card", move.get("card"), views.private(position, seat)["hand"]),)
        return _moves(action, tables, hand)[between("table", move.get("table"), 0, tables - 1)]

    def play(self, position: Position, seat: int, move: Move) -> Result:
        match move["action"]:
            case "chip":
                return rules.place_chip(position, move["table"])
            case "card":
                return rules.lay_card(position, move["card"], move["table"])
            case "walk":
                return rules.walk(position, move["steps"])
        return rules.place_pawn(position, move["table"])

    def view(self, position: Position) -> views.VabanqueView:
        return views.view(position)

    def private(self, position: Position, seat: int) -> views.VabanquePrivate:
        return views.private(position, seat)

    def scores(self, position: Position) -> list[int]:
        return list(position.money)

    def imagine(self, known: Knowledge, rng: Random) -> Position:
        return imagine(known, rng)


@cache
def _moves(action: str, tables: int, hand: tuple[str, ...]) -> tuple[Move, ...]:
    if action == "walk":
        return tuple({"action": action, "steps": steps} for steps in range(MAX_STEPS + 1))
    if action == "card":
        return tuple(
            {"action": action, "card": card, "table": table}
            for card in CARDS
            if card in hand
            for table in range(tables)
        )
    return tuple({"action": action, "table": table} for table in range(tables))
