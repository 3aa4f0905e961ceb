"""This module implements the rules of Vabanque, as pure functions from one position to the next."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ..base import replaced
from .events import (
    CardEvent,
    CardName,
    ChipEvent,
    RevealedCard,
    RoundEvent,
    StartEvent,
    VabanqueEvent,
    WalkEvent,
)

Phase = Literal["start", "chips", "cards", "walk", "over"]

LETTERS = "ABCDEFGHIJKL"  # the tables' names, as players see them
TABLES = {3: 7, 4: 9, 5: 10, 6: 12}
ROUNDS = 4
CHIP_VALUE = {1: 5, 2: 10, 3: 20, 4: 50}
CHIPS_EACH = {1: 4, 2: 3, 3: 2, 4: 1}
CARDS: tuple[CardName, ...] = ("raise", "cheat", "bluff")
MAX_STEPS = 4
CHIP_PAYS = 1000


class Laid(NamedTuple):
    """This is a face-down card on a table. `card` is secret until the reveal."""

    seat: int
    table: int
    card: CardName


class Payout(NamedTuple):
    """A payout is a payment to `seat` for the pawn of seat `pawn`."""

    seat: int
    amount: int
    table: int
    pawn: int


class Position(NamedTuple):
    """A position is the full state of a Vabanque game, including what the face-down cards are."""

    round: int
    phase: Phase
    turn: int  # moves made in this phase
    order: tuple[int, ...]
    chips: tuple[int, ...]
    cards: tuple[Laid, ...]
    pawns: tuple[int, ...]
    money: tuple[int, ...]

    @property
    def mover(self) -> int:
        return self.order[self.turn % len(self.order)]

    def hand(self, seat: int) -> list[CardName]:
        """Return the cards that the seat has not laid this round."""
        hand = [*CARDS]
        for laid in self.cards:
            if laid.seat == seat:
                hand.remove(laid.card)
        return hand


Result = tuple[Position, list[VabanqueEvent]]


def starting_pawns(players: int) -> tuple[int, ...]:
    """Return each seat's starting table in a game without `free_start`."""
    return tuple(2 * seat for seat in range(players))


def begin(players: int, free_start: bool) -> Result:
    position = Position(
        round=1,
        phase="start" if free_start else "chips",
        turn=0,
        order=tuple(range(players)),
        chips=(0,) * TABLES[players],
        cards=(),
        pawns=() if free_start else starting_pawns(players),
        money=(0,) * players,
    )
    return position, [_round_begins(position)]


def place_pawn(position: Position, table: int) -> Result:
    event: StartEvent = {"kind": "start", "seat": position.mover, "table": table}
    return _next_turn(position, 1, "chips", pawns=(*position.pawns, table)), [event]


def place_chip(position: Position, table: int) -> Result:
    value = CHIP_VALUE[position.round]
    event: ChipEvent = {"kind": "chip", "seat": position.mover, "table": table, "value": value}
    chips = replaced(position.chips, table, position.chips[table] + value)
    return _next_turn(position, CHIPS_EACH[position.round], "cards", chips=chips), [event]


def lay_card(position: Position, card: CardName, table: int) -> Result:
    seat = position.mover
    event: CardEvent = {"kind": "card", "seat": seat, "table": table}
    cards = (*position.cards, Laid(seat, table, card))
    return _next_turn(position, len(CARDS), "walk", cards=cards), [event]


def walk(position: Position, steps: int) -> Result:
    seat = position.mover
    table = (position.pawns[seat] + steps) % len(position.chips)
    event: WalkEvent = {"kind": "walk", "seat": seat, "steps": steps, "table": table}
    position = _next_turn(position, 1, "over", pawns=replaced(position.pawns, seat, table))
    if position.phase == "walk":
        return position, [event]
    position, events = _end_round(position)
    return position, [event, *events]


@cache
def reach(pawn: int, tables: int) -> tuple[int, ...]:
    """Return the tables that a pawn can walk to, indexed by the number of steps."""
    return tuple((pawn + steps) % tables for steps in range(MAX_STEPS + 1))


def payouts(chips: Sequence[int], cards: Sequence[Laid], pawns: Sequence[int]) -> Iterator[Payout]:
    """Yield every payment of a round, ordered by table and then by pawn."""
    for table, pawn in sorted((table, pawn) for pawn, table in enumerate(pawns)):
        here = [laid for laid in cards if laid.table == table]
        worth = chips[table] * (1 + sum(laid.card == "raise" for laid in here)) * CHIP_PAYS
        cheats = [laid.seat for laid in here if laid.card == "cheat" and laid.seat != pawn]
        for seat in cheats or [pawn]:
            yield Payout(seat, worth, table, pawn)


def _next_turn(
    position: Position,
    turns_each: int,
    next_phase: Phase,
    chips: tuple[int, ...] = (),
    cards: tuple[Laid, ...] = (),
    pawns: tuple[int, ...] = (),
) -> Position:
    """Apply a move's changes and advance the turn. `_replace` would take three times as long."""
    phase, turn = position.phase, position.turn + 1
    if turn == turns_each * len(position.order):
        phase, turn = next_phase, 0
    return Position(
        position.round,
        phase,
        turn,
        position.order,
        chips or position.chips,
        cards or position.cards,
        pawns or position.pawns,
        position.money,
    )


def _end_round(position: Position) -> Result:
    cards: list[RevealedCard] = [
        {"seat": seat, "table": table, "card": card} for seat, table, card in position.cards
    ]
    events: list[VabanqueEvent] = [{"kind": "reveal", "cards": cards}]
    money = list(position.money)
    for seat, amount, table, pawn in payouts(position.chips, position.cards, position.pawns):
        money[seat] += amount
        events.append(
            {"kind": "payout", "seat": seat, "amount": amount, "table": table, "pawn": pawn}
        )
    order = sorted(position.order, key=lambda seat: -money[seat])
    position = position._replace(order=tuple(order), cards=(), money=tuple(money))
    if position.round < ROUNDS:
        position = position._replace(round=position.round + 1, phase="chips")
        events.append(_round_begins(position))
    return position, events


def _round_begins(position: Position) -> RoundEvent:
    return {"kind": "round", "round": position.round, "order": list(position.order)}
