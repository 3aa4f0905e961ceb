"""This module provides an event history that positions share."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import define

from vabanque_protocol.games.base import Event

_NESTED = (dict, list)


@define(eq=False, repr=False, weakref_slot=False)
class History:
    """A history is an immutable linked list of a game's events, with one link for each move.

    A move adds a link and copies nothing. The first link holds all earlier events: a game's
    opening, or the events of an imagined position's turn.
    """

    last: Sequence[Event]
    step: int
    before: "History | None" = None

    def after(self, events: Sequence[Event]) -> "History":
        """Return the history one move later."""
        return History(events, self.step + 1, self)

    def events(self) -> list[Event]:
        """Return all events, oldest first. They are shared, so give users `copy_events`."""
        parts = []
        link: History | None = self
        while link:
            parts.append(link.last)
            link = link.before
        return [event for part in reversed(parts) for event in part]

    def __reduce__(self) -> tuple[Any, ...]:
        before = self.before
        if before and before.before:  # pickle would recurse too deep on a long game's links
            before = History(before.events(), before.step)
        return History, (self.last, self.step, before)


def copy_events(events: Iterable[Event]) -> list[Event]:
    """Deep-copy events, at a tenth of the cost of `copy.deepcopy`."""
    return [_copy(event) for event in events]


def without_marks(events: Iterable[Event]) -> list[Event]:
    """Drop the `stand_in` mark from events, so that a bot sees the same game whoever moved."""
    return [
        {key: value for key, value in event.items() if key != "stand_in"}
        if "stand_in" in event
        else event
        for event in events
    ]


def _copy(value: Any) -> Any:
    if type(value) is list:
        return [_copy(item) if type(item) in _NESTED else item for item in value]
    copy = dict(value)
    for key, item in value.items():
        if type(item) in _NESTED:
            copy[key] = _copy(item)
    return copy
