"""This module holds one tournament's state, and derives what its followers are told."""

from collections.abc import Iterator

from vabanque_protocol import DEFAULT_STRATEGY
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import isolate, listing
from vabanque_protocol.wire.messages import TableInfo, TournamentStatus, TournamentSummary

from ..clients.client import Client
from ..clients.names import seat_names
from ..clock import Alarm
from ..rooms.access import Access
from ..rooms.history import utc_time
from ..storage.tournaments import Entrant, SavedTournament, Table
from .seating import Round, first_misfit, table_sizes
from .standings import standings


class Tournament:
    """A tournament is its saved form, with the clients that follow it."""

    def __init__(self, code: str, saved: SavedTournament) -> None:
        self.code = code
        self.saved = saved
        self.followers: set[Client] = set()
        self.invitations = Access()
        self.alarm: Alarm | None = None  # for its break's end, or its expiry
        self.was_paused = False
        self.is_push_due = False
        self.late_push: Alarm | None = None  # for a player who comes and goes too often

    @property
    def state(self) -> TournamentStatus:
        if self.saved.ended is not None:
            return "ended"
        return "playing" if any(self.unfinished_tables()) else "waiting"

    @property
    def is_attended(self) -> bool:
        """Whether a player follows it. A screen does not count."""
        return any(client.player_id for client in self.followers)

    @property
    def round(self) -> int:
        return len(self.saved.tables)

    @property
    def tables(self) -> list[Table]:
        """Those of the last round that was started."""
        return self.saved.tables[-1] if self.saved.tables else []

    @property
    def is_final_next(self) -> bool:
        return self.saved.final and 0 < self.round == self.saved.rounds - 1

    def playing(self) -> list[int]:
        """Return the numbers of the entrants whom the next round would seat.

        They come by standing for a final, and otherwise by their lots. A standing bot is left out
        if no table of its sizes has a seat for it.
        """
        entrants, is_final = self.saved.entrants, self.is_final_next
        if is_final:
            order = [total.entrant for total in standings(self.saved)]
        else:
            order = sorted(range(len(entrants)), key=lambda number: entrants[number].lot)
        numbers = [number for number in order if not entrants[number].is_out]
        while True:
            misfit = first_misfit(numbers, self.sizes(len(numbers)), self.suits, not is_final)
            if misfit is None:
                return numbers
            numbers.remove(misfit)

    def sizes(self, playing: int) -> list[int]:
        """Return how many entrants each table has, if this many play."""
        return table_sizes(playing, self.saved.players, GAMES[self.saved.game].player_counts)

    def seats_for(self, entrants: int) -> int:
        """Return the size of a table for this many entrants, house bots included."""
        return max(entrants, GAMES[self.saved.game].player_counts[0])

    def suits(self, number: int, entrants: int) -> bool:
        sizes = self.saved.entrants[number].sizes
        return not sizes or self.seats_for(entrants) in sizes

    def declines(self) -> dict[int, str]:
        """Return why each standing bot that the next round would leave out has no seat."""
        saved = self.saved
        choosy = {
            n: each for n, each in enumerate(saved.entrants) if each.sizes and not each.is_out
        }
        if not choosy or saved.ended is not None or self.round >= saved.rounds:
            return {}
        return {n: _why_it_sits_out(choosy[n]) for n in sorted(choosy.keys() - self.playing())}

    def earlier_seatings(self) -> list[Round]:
        return [[table.entrants for table in tables] for tables in self.saved.tables]

    def unfinished_tables(self) -> Iterator[Table]:
        return (table for table in self.tables if table.points is None)

    def entrant(self, player: str | None) -> Entrant | None:
        return next((each for each in self.saved.entrants if each.player == player), None)

    def place_taken_from(self, player: str) -> Entrant | None:
        return next((each for each in self.saved.entrants if each.first_holder == player), None)

    def entrants_at(self, room: str) -> list[Entrant]:
        """Return the entrants of one of the last round's tables, by seat."""
        numbers = next((table.entrants for table in self.tables if table.room == room), [])
        return [self.saved.entrants[number] for number in numbers]

    def has_seated(self, entrant: Entrant) -> bool:
        number = self.saved.entrants.index(entrant)
        return any(number in table.entrants for tables in self.saved.tables for table in tables)

    def drop_entrant(self, entrant: Entrant) -> None:
        """Take an entrant who has had no seat off the list, and renumber the rest."""
        dropped = self.saved.entrants.index(entrant)
        del self.saved.entrants[dropped]
        for tables in self.saved.tables:
            for table in tables:
                table.entrants = [number - (number > dropped) for number in table.entrants]

    def lets_in(self, client: Client) -> bool:
        """Tell whether a client may see it and its tables without its password."""
        player = client.player_id
        is_known = player == self.saved.organiser or player in self.invitations.invited
        return is_known or client in self.followers or self.entrant(player) is not None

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


def _why_it_sits_out(bot: Entrant) -> str:
    term = f"{isolate(bot.name)} plays only at tables of {listing(bot.sizes or [])}"
    return f"{term}, so it sits out unless more or fewer play."
