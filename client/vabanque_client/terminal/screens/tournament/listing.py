"""This module lists a server's open tournaments, or its ended ones."""

from attrs import define

from vabanque_protocol.text import counted, isolate, printable
from vabanque_protocol.wire.messages import TournamentSummary

from ...boards import title_of
from ...styled_text import Line, cell, line, read_aloud
from ..club.listing import Listing


def summary_line(summary: TournamentSummary) -> str:
    stage = f"round {summary.round} of {summary.rounds}"
    if summary.ended:
        stage = f"ended {summary.ended[:10]}"
    elif not summary.round:
        stage = f"waiting, {counted(summary.rounds, 'round')}"
    notes = ", ".join([stage, counted(summary.entrants, "player"), *["locked"] * summary.locked])
    what = f'tournament "{isolate(summary.name)}"' if summary.name else "tournament"
    return printable(f"{summary.tournament:5} {title_of(summary.game):9} {what} ({notes})")


def entry_line(summary: TournamentSummary) -> str:
    """Return the line that enters a tournament: `join` while a round is to come, or `watch`."""
    has_round_to_come = summary.state != "ended" and summary.round < summary.rounds
    return f"{'join' if has_round_to_come else 'watch'} {summary.tournament}"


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
        return [cell(summary_line(self._tournaments[index]), width, "selected" if picked else "")]

    def describe(self) -> list[str]:
        return read_aloud([*self.heading(0), *(line(summary_line(t)) for t in self._tournaments)])

    def prompt(self) -> Line:
        if self._ended:
            return line("Type watch CODE for one's standings, or tournaments for the open ones.")
        return line("Type join CODE or watch CODE, or tournaments ended for past ones.")

    def choices(self) -> list[list[str]]:
        return [[entry_line(summary)] for summary in self._tournaments]
