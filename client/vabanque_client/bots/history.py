"""An event history that positions share."""

from collections.abc import Iterable, Sequence
from typing import Any

from vabanque_protocol.games.base import Event

_NESTED = (dict, list)


class History:
    """Owns the events of one move, and refers to the history before that move.

    Nothing in it is ever changed, so a move adds one link and copies nothing. The first link holds
    all that came before it: a game's opening, or the events of an imagined position's turn.
    """

    __slots__ = ("before", "last", "step")

    def __init__(self, last: Sequence[Event], step: int, before: "History | None" = None) -> None:
        self.last = last
        self.step = step
        self.before = before

    def after(self, events: Sequence[Event]) -> "History":
        """The history one move later."""
        return History(events, self.step + 1, self)

    def events(self) -> list[Event]:
        """All of them, oldest first. They are shared: a user gets `copy_events` of them."""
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
    """A deep copy, at a tenth of the cost of `copy.deepcopy`."""
    return [_copy(event) for event in events]


def _copy(value: Any) -> Any:
    if type(value) is list:
        return [_copy(item) if type(item) in _NESTED else item for item in value]
    copy = dict(value)
    for key, item in value.items():
        if type(item) in _NESTED:
            copy[key] = _copy(item)
    return copy
