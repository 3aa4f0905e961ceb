"""This module holds one tournament's state, and derives what its followers are told."""

from collections.abc import Iterator

from vabanque_protocol import DEFAULT_STRATEGY
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.wire.messages import TableInfo, TournamentStatus, TournamentSummary

from ..clients.client import Client
from ..clients.names import seat_names
from ..clock import Alarm
from ..rooms.access import Access
from ..rooms.history import utc_time
from ..storage.tournaments import Entrant, SavedTournament, Table


class Tournament:
    """A tournament is its saved form, with the clients that follow it."""

    def __init__(self, code: str, saved: SavedTournament) -> None:
        self.code = code
        self.saved = saved
        self.followers: set[Client] = set()
        self.invitations = Access()
        self.alarm: Alarm | None = None  # for its break's end, or its expiry
        self.payer = saved.address  # in the scheduler, where one queue keeps its pushes in order
        self.was_paused = False
        self.is_push_due = False

    @property
    def state(self) -> TournamentStatus:
        if self.saved.ended is not None:
            return "ended"
        return "playing" if any(self.unfinished_tables()) else "waiting"

    @property
    def is_attended(self) -> bool:
        return any(client.player_id for client in self.followers)

    @property
    def round(self) -> int:
        return len(self.saved.tables)

    @property
    def tables(self) -> list[Table]:
        """Those of the last round that was started."""
        return self.saved.tables[-1] if self.saved.tables else []

    def unfinished_tables(self) -> Iterator[Table]:
        return (table for table in self.tables if table.points is None)

    def entrant(self, player: str | None) -> Entrant | None:
        return next((each for each in self.saved.entrants if each.player == player), None)

    def drop_entrant(self, entrant: Entrant) -> None:
        """Take an entrant who has had no seat off the list, and renumber the rest."""
        dropped = self.saved.entrants.index(entrant)
        del self.saved.entrants[dropped]
        for tables in self.saved.tables:
            for table in tables:
                table.entrants = [number - (number > dropped) for number in table.entrants]

    def knows(self, player: str | None) -> bool:
        """Tell whether a player may follow it without its password."""
        is_let_in = player == self.saved.organiser or player in self.invitations.invited
        return is_let_in or self.entrant(player) is not None

    def setup_for(self, players: int) -> Setup:
        """Return a table's setup. An option that suits only the size aimed for gives way."""
        saved = self.saved
        try:
            return Setup.of(saved.game, players, saved.options)
        except Refusal:
            usual = GAMES[saved.game].default_options(saved.players)
            options = {
                key: value for key, value in saved.options.items() if value != usual.get(key)
            }
            return Setup.of(saved.game, players, options)

    def table_info(self, table: Table) -> TableInfo:
        people = [(self.saved.entrants[number].name, None) for number in table.entrants]
        names = seat_names([*people, *[(None, DEFAULT_STRATEGY)] * table.bots])
        return TableInfo(table.room, names, table.points)

    def summary(self) -> TournamentSummary:
        saved = self.saved
        return TournamentSummary(
            tournament=self.code,
            game=saved.game,
            rounds=saved.rounds,
            state=self.state,
            round=self.round,
            entrants=len(saved.entrants),
            locked=saved.lock is not None,
            name=saved.title,
            ended=None if saved.ended is None else utc_time(saved.ended),
        )
