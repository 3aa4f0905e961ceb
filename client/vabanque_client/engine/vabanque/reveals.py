"""This module keeps what is known after a round's reveal: where the cards lay, and each habit."""

import numpy as np

from vabanque_protocol.games.vabanque.rules import MAX_STEPS

from ..layout import Array
from ..state import State

_THREE = np.arange(3, dtype=np.int16)[:, None, None, None]


def card_tables(state: State) -> Array:
    """Return each card's table once all are laid, as [kinds, seats, games]."""
    laid_as = _by_field(state.secret["laid_as"])
    in_order = _by_field(state.seats["card_tables"]) - 1
    return np.select([laid_as == 1, laid_as == 2], list(in_order[:2]), in_order[2])


def remember_cards(state: State, number: int, cards: Array) -> None:
    """Record a round's cards after its last walk. `cards` is from `card_tables`."""
    state.seats["reveals"][:, :, number - 1] = _by_record(cards + 1)
    laid_as = _by_field(state.secret["laid_as"])
    state.seats["order_habit"] += (laid_as == _THREE + 1).transpose(2, 3, 1, 0)


def remember_habits(state: State, cards: Array) -> None:
    seats, count = state.seats, int(state.common["tables"][0].sum())
    games = np.arange(seats.shape[1])
    chips, stop = state.common["chips"], seats["table"] - 1
    start = _wrapped(stop - seats["steps"], count)
    most = chips[games, start]
    richest = start
    for steps in range(1, MAX_STEPS + 1):
        table = _wrapped(start + steps - count, count)
        there = chips[games, table]
        richest = np.where(there > most, table, richest)
        most = np.maximum(there, most)
    # 0 at the richest table in its owner's reach, 1 at another in reach, 2 beyond.
    spot = np.where(_wrapped(cards - start, count) > MAX_STEPS, 2, chips[games, cards] < most)

    def rivals_cards(table: Array) -> Array:
        every = (cards[:, :, None] == table).sum(axis=(0, 1), dtype=np.int16)
        rivals: Array = every - (cards == table).sum(axis=0, dtype=np.int16)
        return rivals

    walk = np.array([chips[games, stop] == most, rivals_cards(stop), rivals_cards(richest)])
    seats["table_habit"] += (spot == _THREE).transpose(2, 3, 1, 0)
    seats["follow_habit"] += _by_record(cards == stop)
    seats["walk_habit"] += _by_record(walk)


def _wrapped(table: Array, count: int) -> Array:
    """Wrap indexes from -count to count - 1 around the ring. `%` takes ten times as long."""
    wrapped: Array = table + (table < 0) * np.int16(count)
    return wrapped


def _by_field(field: Array) -> Array:
    """Move the games to the last axis, where numpy is fast."""
    return np.ascontiguousarray(field.transpose(2, 0, 1))


def _by_record(field: Array) -> Array:
    return field.transpose(1, 2, 0)
