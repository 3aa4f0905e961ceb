"""The course of a game of Vabanque."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..base import Event, replaced

TABLES = {3: 7, 4: 9, 5: 10, 6: 12}
ROUNDS = 4
CHIP_VALUE = {1: 5, 2: 10, 3: 20, 4: 50}
CHIPS_EACH = {1: 4, 2: 3, 3: 2, 4: 1}
CARDS = ("raise", "cheat", "bluff")
MAX_STEPS = 4
CHIP_PAYS = 1000


class Laid(NamedTuple):
    seat: int
    table: int
    card: str


class Payout(NamedTuple):
    seat: int
    amount: int
    table: int
    pawn: int


class Position(NamedTuple):
    round: int
    phase: str
    turn: int  # moves made in this phase
    order: tuple[int, ...]
    chips: tuple[int, ...]
    cards: tuple[Laid, ...]
    pawns: tuple[int, ...]
    money: tuple[int, ...]

    @property
    def mover(self) -> int:
        return self.order[self.turn % len(self.order)]


Result = tuple[Position, list[Event]]


def begin(players: int, free_start: bool) -> Result:
    seats = tuple(range(players))
    position = Position(
        round=1,
        phase="start" if free_start else "chips",
        turn=0,
        order=seats,
        chips=(0,) * TABLES[players],
        cards=(),
        pawns=() if free_start else tuple(2 * seat for seat in seats),
        money=(0,) * players,
    )
    return position, [_round_begins(position)]


def place_pawn(position: Position, table: int) -> Result:
    event = {"kind": "start", "seat": position.mover, "table": table}
    return _passed(position._replace(pawns=(*position.pawns, table)), 1, "chips"), [event]


def place_chip(position: Position, table: int) -> Result:
    value = CHIP_VALUE[position.round]
    event = {"kind": "chip", "seat": position.mover, "table": table, "value": value}
    chips = replaced(position.chips, table, position.chips[table] + value)
    return _passed(position._replace(chips=chips), CHIPS_EACH[position.round], "cards"), [event]


def lay_card(position: Position, card: str, table: int) -> Result:
    event = {"kind": "card", "seat": position.mover, "table": table}
    cards = (*position.cards, Laid(position.mover, table, card))
    return _passed(position._replace(cards=cards), len(CARDS), "walk"), [event]


def walk(position: Position, steps: int) -> Result:
    seat = position.mover
    table = (position.pawns[seat] + steps) % len(position.chips)
    event = {"kind": "walk", "seat": seat, "steps": steps, "table": table}
    position = _passed(position._replace(pawns=replaced(position.pawns, seat, table)), 1, "over")
    if position.phase == "walk":
        return position, [event]
    position, events = _end_round(position)
    return position, [event, *events]


@cache
def reach(pawn: int, tables: int) -> tuple[int, ...]:
    """The tables at 0, 1, ... steps."""
    return tuple((pawn + steps) % tables for steps in range(MAX_STEPS + 1))


def payouts(chips: Sequence[int], cards: Sequence[Laid], pawns: Sequence[int]) -> Iterator[Payout]:
    """Every payment of a round: table by table, then pawn by pawn."""
    for table, pawn in sorted((table, pawn) for pawn, table in enumerate(pawns)):
        here = [laid for laid in cards if laid.table == table]
        worth = chips[table] * (1 + sum(laid.card == "raise" for laid in here)) * CHIP_PAYS
        cheats = [laid.seat for laid in here if laid.card == "cheat" and laid.seat != pawn]
        for seat in cheats or [pawn]:
            yield Payout(seat, worth, table, pawn)


def _passed(position: Position, turns_each: int, next_phase: str) -> Position:
    if position.turn + 1 < turns_each * len(position.order):
        return position._replace(turn=position.turn + 1)
    return position._replace(phase=next_phase, turn=0)


def _end_round(position: Position) -> Result:
    events: list[Event] = [{"kind": "reveal", "cards": [c._asdict() for c in position.cards]}]
    money = list(position.money)
    for payout in payouts(position.chips, position.cards, position.pawns):
        money[payout.seat] += payout.amount
        events.append({"kind": "payout", **payout._asdict()})
    order = sorted(position.order, key=lambda seat: -money[seat])
    position = position._replace(order=tuple(order), cards=(), money=tuple(money))
    if position.round < ROUNDS:
        position = position._replace(round=position.round + 1, phase="chips")
        events.append(_round_begins(position))
    return position, events


def _round_begins(position: Position) -> Event:
    return {"kind": "round", "round": position.round, "order": list(position.order)}
