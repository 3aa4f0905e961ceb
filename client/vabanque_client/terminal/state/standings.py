"""This module reads a game's standings from the server, with the established ratings first."""

from attrs import Factory, define, evolve

from vabanque_protocol.wire.messages import StandingsReply, StandingsRow
from vabanque_protocol.wire.requests import Standings


@define
class _Part:
    """A part holds the established or the provisional rows that have been read so far."""

    rows: list[StandingsRow] = Factory(list)
    read: int = 0
    total: int | None = None


class StandingsTable:
    """This table caches one season's standings, and says which request would extend it.

    An older server ignores the `provisional` filter, so the rows are filtered here too.
    """

    def __init__(self, game: str, season: int | None, program: bool | None = None) -> None:
        self.game = game
        self.program = program  # True for programs only, and False for people only
        self.season = self.seasons = 0  # until the first reply
        self._request = Standings(game, season, program=program)
        self._parts = {False: _Part(), True: _Part()}  # by `provisional`
        self._server_filters = True

    @property
    def rows(self) -> list[StandingsRow]:
        return self._parts[False].rows + self._parts[True].rows

    @property
    def total(self) -> int:
        totals = [part.total or 0 for part in self._parts.values()]
        return sum(totals) if self._server_filters else max(totals)

    def next_request(self, count: int) -> Standings | None:
        """Return a request for more rows, or None once the first `count` of `rows` are right."""
        for provisional, part in self._parts.items():
            if part.total is None or (len(part.rows) < count and part.read < part.total):
                return evolve(self._request, start=part.read, provisional=provisional)
            count -= len(part.rows)
        return None

    def add(self, request: Standings, reply: StandingsReply) -> None:
        part = self._parts[bool(request.provisional)]
        if request.start != part.read:
            return  # the page was asked for twice
        wanted = [row for row in reply.rows if row.provisional == request.provisional]
        self._server_filters &= len(wanted) == len(reply.rows)
        part.rows += wanted
        part.read += len(reply.rows)
        part.total = reply.total if reply.rows else part.read
        self.season, self.seasons = reply.season, reply.seasons
        self._request = evolve(self._request, season=reply.season)
