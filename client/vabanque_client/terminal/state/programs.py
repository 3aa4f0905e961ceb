"""This module tracks the standing programs that are on, which are picked as house bots are."""

from typing import NamedTuple

from vabanque_protocol.wire.messages import Person, ProgramList, ProgramRow
from vabanque_protocol.wire.requests import ListPrograms

from ...net.session import Session
from ..boards import BOARDS
from ..errors import UserError
from .club import NO_CLUB
from .people import name_key

_FRESH_FOR = 3.0  # seconds


class Place(NamedTuple):
    """A place is what a list of programs is for: a game, and maybe a room or a tournament of it."""

    game: str
    room: str | None = None
    tournament: str | None = None


class Programs:
    """This class caches the server's lists of programs: one for each game, and one for a place."""

    def __init__(self, session: Session, solo: bool) -> None:
        self.exist = True  # until the server shows that it is too old
        self._session = session
        self._solo = solo
        self._lists: dict[Place, ProgramList] = {}
        self._online: set[str] = set()
        self._polled: tuple[object, float] = None, 0.0

    def require(self) -> None:
        if not self.exist:
            raise UserError(NO_CLUB)

    def at(self, place: Place) -> ProgramList:
        return self._lists.get(place) or ProgramList([], [])

    def find(self, typed: str) -> ProgramRow | None:
        """Find a program by its name, whichever game it plays."""
        return next((row for row in self.rows if name_key(row.name) == name_key(typed)), None)

    @property
    def rows(self) -> list[ProgramRow]:
        return [row for listed in self._lists.values() for row in listed.programs]

    def connected(self) -> None:
        """Ask anew on each connection, which may reach an upgraded server."""
        self.exist = True
        self._lists.clear()
        self.refresh()

    def note_who_is_on(self, online: list[Person]) -> None:
        before, self._online = self._online, {person.name for person in online if person.program}
        if before != self._online:
            self._forget_places()
            self.refresh()

    def refresh(self, *places: Place) -> None:
        """Ask for the lists of these places, or else of each game."""
        if self.exist and not self._solo:
            for place in places or map(Place, BOARDS):
                self._ask(place)

    def poll(self, place: Place, now: float, facts: object = None) -> None:
        """Keep the list that is on screen fresh. A change in `facts` outdates it at once."""
        polled, at = self._polled
        if polled != (place, facts) or (now > at + _FRESH_FOR and not self._session.busy):
            self._polled = (place, facts), now
            self.refresh(place)

    def _forget_places(self) -> None:
        self._lists = {key: kept for key, kept in self._lists.items() if key == Place(key.game)}

    def _ask(self, place: Place) -> None:
        def received(reply: ProgramList) -> None:
            if place != Place(place.game):
                self._forget_places()
            self._lists[place] = reply

        self._session.send(ListPrograms(*place), received)
