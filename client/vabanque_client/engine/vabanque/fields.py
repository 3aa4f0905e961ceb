"""This module defines Vabanque's observation fields. docs/observations.md describes them."""

from functools import cache
from typing import NamedTuple

from vabanque_protocol.games.vabanque.rules import (
    CARDS,
    CHIP_VALUE,
    CHIPS_EACH,
    MAX_STEPS,
    ROUNDS,
    TABLES,
    Phase,
)

from ..layout import Field, Layout
from ..state import State

PHASES: tuple[Phase, ...] = ("start", "chips", "cards", "walk")
RAISE, CHEAT, BLUFF = range(len(CARDS))
MOST_TABLES, MOST_SEATS = max(TABLES.values()), max(TABLES)
SMALLEST_CHIP = CHIP_VALUE[1]  # chips and money are counted in these, to fit 16 bits

_TABLES, _KINDS = (MOST_TABLES,), len(CARDS)
_ALL_CHIPS = MOST_SEATS * sum(CHIP_VALUE[r] * CHIPS_EACH[r] for r in CHIP_VALUE) // SMALLEST_CHIP

# A field that names a table or a place counts from 1. It is 0 until there is one.
LAYOUT = Layout(
    common=[
        Field("round", (ROUNDS,)),
        Field("phase", (len(PHASES),)),
        Field("tables", _TABLES),
        Field("chips", _TABLES, 20, _ALL_CHIPS),
    ],
    secret=[
        Field("hand", (_KINDS,)),
        Field("laid_as", (_KINDS,), _KINDS, _KINDS),
        Field("laid", (_KINDS, MOST_TABLES)),
    ],
    seat=[
        Field("present"),
        Field("money", (), 200, ROUNDS * MOST_SEATS * (MOST_SEATS + 1) * _ALL_CHIPS),
        Field("place", (), MOST_SEATS, MOST_SEATS),
        Field("chips_left", (), 4, max(CHIPS_EACH.values())),
        Field("walked"),
        Field("steps", (), MAX_STEPS, MAX_STEPS),
        Field("table", (), MOST_TABLES, MOST_TABLES),
        Field("card_tables", (_KINDS,), MOST_TABLES, MOST_TABLES),
        Field("pawn", _TABLES),
        Field("cards", _TABLES, 1, _KINDS),
        Field("reveals", (ROUNDS - 1, _KINDS), MOST_TABLES, MOST_TABLES),
        Field("order_habit", (_KINDS, _KINDS), 3, ROUNDS),
    ],
    habits=[
        Field("chips_placed", _TABLES),  # this round
        # The rest count over the ended rounds. For each kind: how often it lay at a richest table
        # in its owner's reach, at another in reach, and beyond; and how often the walk ended there.
        Field("table_habit", (_KINDS, 3)),
        Field("follow_habit", (_KINDS,)),
        # Its walks to a richest table in reach; the rivals' cards where it stopped; and those at
        # the nearest richest table in reach.
        Field("walk_habit", (3,)),
    ],
    seats=MOST_SEATS,
)


class Moment(NamedTuple):
    """A moment is a step's round, phase and turn. They are the same in every game of a setup."""

    round: int
    phase: Phase
    lap: int  # how often the seat to move has moved in this phase
    place: int  # that seat's, in the round's order, from 0

    @property
    def starts_phase(self) -> bool:
        return self.lap == self.place == 0


@cache
def moments(players: int, free_start: bool) -> tuple[Moment, ...]:
    """Return the `Moment` of each step of a game."""
    return tuple(
        Moment(number, phase, lap, place)
        for number in range(1, ROUNDS + 1)
        for phase, laps in zip(
            PHASES, (free_start and number == 1, CHIPS_EACH[number], _KINDS, 1), strict=True
        )
        for lap in range(laps)
        for place in range(players)
    )


def begin_phase(state: State, moment: Moment) -> None:
    state.common["phase"] = [phase == moment.phase for phase in PHASES]


def clear_round(state: State, number: int) -> None:
    """Reset the fields for the start of a round."""
    seats, secret = state.seats, state.secret
    state.common["round"] = [other == number for other in range(1, ROUNDS + 1)]
    seats["chips_left"] = CHIPS_EACH[number]
    for name in ("walked", "steps", "card_tables", "chips_placed", "cards"):
        seats[name] = 0
    secret["hand"] = 1
    secret["laid_as"] = secret["laid"] = 0
