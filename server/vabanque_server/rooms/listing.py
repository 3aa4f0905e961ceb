"""This module keeps the lists of rooms serialized, so that asking for one is cheap."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from attrs import define

from vabanque_protocol import limits
from vabanque_protocol.errors import Refusal
from vabanque_protocol.wire.messages import RoomInfo

from ..storage.errors import StoreError
from ..storage.store import Store
from .config import RoomConfig
from .seats import Seats

_ENDED_LISTED = 50


@define
class _Entry:
    """An entry is one unfinished room in the list."""

    serial: int
    address: str | None
    info: RoomInfo
    packed: bytes | None = None

    @property
    def has_started(self) -> bool:
        return self.info.state != "waiting"


class RoomListing:
    """The listing caches the public facts of each unfinished room, and of the last ended.

    Ladder games are left out, since they would crowd out those of people.
    """

    def __init__(self, store: Store) -> None:
        self._entries: dict[str, _Entry] = {}
        # By address: the codes of its waiting rooms, and of its started ones.
        self._groups: defaultdict[str | None, tuple[dict[str, None], dict[str, None]]]
        self._groups = defaultdict(lambda: ({}, {}))
        self._serial = itertools.count()
        self._shown: list[str] | None = None
        self.ended: deque[bytes] = deque(maxlen=_ENDED_LISTED)  # newest first
        self._store = store
        self.load_ended()

    def load_ended(self) -> None:
        self.ended.clear()
        with suppress(StoreError):  # the store names its damage, and repairs it
            for code, saved in self._store.last_ended(_ENDED_LISTED):
                with suppress(Refusal):
                    config, seats = RoomConfig.restored(saved), Seats.restored(saved)
                    if not config.ladder:
                        self.ended.append(config.info(code, "ended", seats).packed())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, code: str) -> bool:
        return code in self._entries

    def put(self, info: RoomInfo, address: str | None) -> None:
        code, old = info.room, self._entries.get(info.room)
        if old and old.info == info:
            return
        new = self._entries[code] = _Entry(old.serial if old else next(self._serial), address, info)
        if not old or old.has_started != new.has_started:
            waiting, started = self._groups[address]
            waiting.pop(code, None)
            (started if new.has_started else waiting)[code] = None
            self._shown = None

    def remove(self, code: str) -> None:
        entry = self._entries.pop(code)
        groups = self._groups[entry.address]
        del groups[entry.has_started][code]
        if not any(groups):
            del self._groups[entry.address]
        self._shown = None

    def shown(self, first: Iterable[str] = ()) -> dict[str, bytes]:
        """Return packed rooms by code: `first`, then the waiting, then the rest, newest first."""
        if self._shown is None:
            chosen = itertools.islice(self._in_turn(), limits.ROOMS_LISTED)
            self._shown = sorted(chosen, key=self._place)
        listed = (code for code in first if code in self)
        codes = dict.fromkeys(itertools.chain(listed, self._shown))
        return {code: self._packed(code) for code in itertools.islice(codes, limits.ROOMS_LISTED)}

    def _in_turn(self) -> Iterator[str]:
        """Yield a room of each address in turn, so that none can crowd the others out."""
        groups = itertools.islice(reversed(self._groups.values()), limits.ROOMS_LISTED)
        queues = deque(itertools.chain(*map(reversed, group)) for group in groups)
        while queues:
            queue = queues.popleft()
            if code := next(queue, None):
                yield code
                queues.append(queue)

    def _place(self, code: str) -> tuple[bool, int]:
        entry = self._entries[code]
        return entry.has_started, -entry.serial

    def _packed(self, code: str) -> bytes:
        entry = self._entries[code]
        if entry.packed is None:
            entry.packed = entry.info.packed()
        return entry.packed
