"""A league that is open: it stores each game, and keeps its folder up to date."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from vabanque_protocol.text import listing
from vabanque_protocol.validation import unstructure

from ..output import Rewriter, WriteErrors, warn
from ..play.job import Entrant, Outcome
from ..results import Game, log_of, record_of
from ..standings import Standings
from .files import Files
from .folder import REPORT, STANDINGS
from .ladder import Ladder
from .roster import Roster
from .store import Details, Store
from .tally import Tally


class League:
    """Owns the tally of a league's games, and this run's entrants. It is a `Contest`."""

    def __init__(
        self,
        folder: Path,
        store: Store,
        roster: Roster,
        entrants: Sequence[Entrant],
        errors: WriteErrors,
    ) -> None:
        """All methods raise `LeagueError`."""
        self._store = store
        self._roster = roster
        known = len(roster.versions)
        entered = roster.enter(entrants, store.played())
        self.playing = {id: e for id, e in entered.items() if not roster.versions[id].problem}
        self._yet_to_play = set(self.playing)
        labels = roster.labels()
        self.standings = Standings(labels)
        for row, version in zip(self.standings.rows, roster.versions, strict=True):
            row.problem = version.problem if row.label == version.name else ""
            if version.id >= known and version.number > 1:
                warn(f"{row.label} has changed, and starts again as its version {version.number}.")
        absent = {version.name for version in roster.versions} - {e.label for e in entrants}
        if entrants and absent:
            names = sorted(absent)
            shown = names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"]
            warn(f"Not named this time, so not playing: {listing(shown, 'and')}.")
        self._tally = Tally(self.standings)
        for game in store.games():
            self._tally.add(game)
        self._files = Files(folder, store, roster.versions, labels, errors)
        self._table = Rewriter(self._write_standings)
        if self.playing:
            self._files.repair(self.standings.games)
            self._table.if_due()

    def past(self) -> Iterator[Game]:
        return self._store.games()

    def confirm(self, lineup: Sequence[int]) -> bool:
        changed = [id for id in set(lineup) if self._roster.has_changed(id)]
        for id in changed:
            label = self.playing.pop(id).label
            warn(f"{label} has just changed, so it sits out. The next run starts its new version.")
        return not changed

    def add(self, game: Game, outcome: Outcome) -> None:
        number = self.standings.games + 1
        details = Details(unstructure(record_of(outcome)), list(map(log_of, outcome.conduct)))
        self._store.add_game(number, game, details)
        self._tally.add(game)
        self._files.add_game(number, game)
        if first := self._yet_to_play.intersection(seat.entrant for seat in game):
            self._yet_to_play -= first
            self._roster.note_own_files(first, is_end=False)  # in case this run is killed
        self._table.if_due()

    def finish(self) -> list[str]:
        self._roster.end()
        self._files.repair(self.standings.games)
        ladder = self._write_standings()
        from .report import report  # its libraries take a second to load

        text = report(ladder, self._tally, self._roster.versions, self._store, self._files)
        self._files.write(REPORT, text)
        return ladder.lines()

    def _write_standings(self) -> Ladder:
        ladder = Ladder(self.standings, self._tally.rankings)
        self._files.write(STANDINGS, ladder.csv())
        return ladder
