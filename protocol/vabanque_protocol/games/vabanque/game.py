"""This module implements the `Game` interface for Vabanque."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Literal, cast

from ...errors import bad_request, illegal_move
from ...validation import between, boolean, describe, one_of
from ..base import Deals, Game, Move, Options
from . import rules, views
from .events import CardMove, CardName, ChipMove, StartMove, VabanqueMove, WalkMove
from .imagine import VabanqueKnowledge, imagine
from .rules import CARDS, MAX_STEPS, Phase, Position, Result

_Action = Literal["start", "chip", "card", "walk"]
_ACTION: dict[Phase, _Action] = {"start": "start", "chips": "chip", "cards": "card", "walk": "walk"}


class Vabanque(Game[Position]):
    """This is the stateless `Game` for Vabanque. It validates all input, and then calls `rules`."""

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

    def legal(self, position: Position, seat: int) -> Sequence[VabanqueMove]:
        hand = tuple(position.hand(seat)) if position.phase == "cards" else ()
        return _moves(_ACTION[position.phase], len(position.chips), hand)

    def check_move(self, position: Position, seat: int, move: Move) -> VabanqueMove:
        action, tables = _ACTION[position.phase], len(position.chips)
        if move.get("action") != action:
            raise illegal_move(
                f'`action` must be "{action}" in the {position.phase} phase, '
                f"but it is {describe(move.get('action'))}."
            )
        if action == "walk":
            return _moves(action, tables, ())[between("steps", move.get("steps"), 0, MAX_STEPS)]
        hand: tuple[CardName, ...] = ()
        if action == "card":
            hand = (one_of("card", move.get("card"), position.hand(seat)),)
        return _moves(action, tables, hand)[between("table", move.get("table"), 0, tables - 1)]

    def play(self, position: Position, seat: int, move: Move) -> Result:
        legal = cast(VabanqueMove, move)
        match legal["action"]:
            case "start":
                return rules.place_pawn(position, legal["table"])
            case "chip":
                return rules.place_chip(position, legal["table"])
            case "card":
                return rules.lay_card(position, legal["card"], legal["table"])
            case "walk":
                return rules.walk(position, legal["steps"])

    def view(self, position: Position) -> views.VabanqueView:
        return views.view(position)

    def private(self, position: Position, seat: int) -> views.VabanquePrivate:
        return views.private(position, seat)

    def own_cards(self, position: Position) -> list[tuple[rules.Laid, ...]]:
        by_seat: list[tuple[rules.Laid, ...]] = [()] * len(position.order)
        for laid in position.cards:
            by_seat[laid.seat] += (laid,)
        return by_seat

    def scores(self, position: Position) -> list[int]:
        return list(position.money)

    def imagine(self, known: VabanqueKnowledge, rng: Random) -> Position:
        return imagine(known, rng)


@cache
def _moves(action: _Action, tables: int, hand: tuple[CardName, ...]) -> tuple[VabanqueMove, ...]:
    match action:
        case "start":
            return tuple(StartMove(action=action, table=table) for table in range(tables))
        case "chip":
            return tuple(ChipMove(action=action, table=table) for table in range(tables))
        case "card":
            return tuple(
                CardMove(action=action, card=card, table=table)
                for card in CARDS
                if card in hand
                for table in range(tables)
            )
        case "walk":
            return tuple(WalkMove(action=action, steps=steps) for steps in range(MAX_STEPS + 1))
