"""This module keeps a persistent time, by which paused rooms and unused names expire."""

from vabanque_protocol.limits import DAY

from ..clock import Clock
from .store import Store

_SAVE_EVERY = 3600


class Calendar:
    """The calendar counts the data folder's age in seconds, and survives a wrong date.

    It follows the date, but never backwards, and at most a day between two readings. A date that
    jumps cannot be told from a server that was off, so both count as a day at most. Whoever waits
    for it reads it every hour.
    """

    def __init__(self, clock: Clock, store: Store) -> None:
        self._clock = clock
        self._store = store
        self._age = float(store.value("age") or 0)
        self._date = self._saved_date = float(store.value("date") or clock.wall())
        self._save()

    def now(self) -> float:
        before, self._date = self._date, self._clock.wall()
        self._age += min(max(self._date - before, 0), DAY)
        if abs(self._date - self._saved_date) >= _SAVE_EVERY:
            self._save()
        return self._age

    def _save(self) -> None:
        self._saved_date = self._date
        self._store.set_value("age", self._age)
        self._store.set_value("date", self._date)
