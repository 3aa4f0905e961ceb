"""This module lists a server's open tournaments, or its ended ones."""

from attrs import define

from vabanque_protocol.wire.messages import TournamentSummary

from ...styled_text import Line, cell, line, read_aloud
from ..club.listing import Listing
from ..summaries import entry_line, tournament_line


@define(eq=False)
class TournamentListing(Listing):
    """This screen lists tournaments, newest first."""

    opens = "open"

    _tournaments: list[TournamentSummary]
    _ended: bool

    def title(self) -> str:
        return f"{'Ended' if self._ended else 'Open'} tournaments"

    def heading(self, width: int) -> list[Line]:
        return [[]] if self._tournaments else [[], line("There are none.")]

    def item(self, index: int, width: int, picked: bool) -> list[Line]:
        return [
            cell(tournament_line(self._tournaments[index]), width, "selected" if picked else "")
        ]

    def describe(self) -> list[str]:
        return read_aloud(
            [*self.heading(0), *(line(tournament_line(t)) for t in self._tournaments)]
        )

    def prompt(self) -> Line:
        if self._ended:
            return line("Type watch CODE for one's standings, or tournaments for the open ones.")
        return line("Type join CODE or watch CODE, or tournaments ended for past ones.")

    def choices(self) -> list[list[str]]:
        return [[entry_line(summary)] for summary in self._tournaments]
