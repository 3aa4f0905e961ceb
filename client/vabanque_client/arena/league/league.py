"""An open league stores each game, and keeps the files in its folder up to date."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from vabanque_protocol.validation import unstructure

from ..output import WriteErrors, WriteThrottle, warn
from ..play.job import Entrant, Outcome
from ..results import GameResult, log_of, record_of
from ..standings import Standings, short_listing
from .files import LeagueFiles
from .folder import STANDINGS
from .grades import NO_ANCHOR, grades_csv, grades_of, grades_summary
from .leaderboard import Leaderboard
from .pages.context import Results
from .pages.writer import ReviewOrder, write_pages
from .store import Details, LeagueStore
from .totals import Totals
from .versions import VersionTracker


class League:
    """This `ResultSink` stores games and rates entrants. Any method may raise `LeagueError`."""

    def __init__(
        self,
        folder: Path,
        store: LeagueStore,
        tracker: VersionTracker,
        entrants: Sequence[Entrant],
        errors: WriteErrors,
    ) -> None:
        self._store = store
        self._tracker = tracker
        self.review_order = ReviewOrder()
        known = len(tracker.versions)
        entered = tracker.enter(entrants, store.played())
        store.save_works({e.label: e.work for e in entrants if e.work})
        self.playing = {id: e for id, e in entered.items() if not e.problem}
        self._yet_to_play = set(self.playing)
        labels = tracker.labels()
        self.standings = Standings(labels)
        for row, version in zip(self.standings.rows, tracker.versions, strict=True):
            row.problem = version.problem if row.label == version.name else ""
            if version.id >= known and version.number > 1:
                warn(f"{row.label} has changed, and starts again as its version {version.number}.")
        absent = {version.name for version in tracker.versions} - {e.label for e in entrants}
        if entrants and absent:
            warn(f"Not named this time, so not playing: {short_listing(sorted(absent))}.")
        anchor = store.settings().get("anchor")
        self.anchor = labels.index(anchor) if anchor in labels else None
        self._totals = Totals(self.standings)
        for game in store.games():
            self._totals.add(game)
        self._files = LeagueFiles(folder, store, tracker.versions, labels, errors)
        self._table = WriteThrottle(self._write_standings)
        if self.playing:
            self._files.repair(self.standings.games)
            self._table.if_due()

    def past(self) -> Iterator[GameResult]:
        return self._store.games()

    def confirm(self, lineup: Sequence[int]) -> bool:
        changed = [id for id in set(lineup) if self._tracker.has_changed(id)]
        for id in changed:
            label = self.playing.pop(id).label
            warn(f"{label} has just changed, so it sits out. The next run starts its new version.")
        return not changed

    def add(self, game: GameResult, outcome: Outcome) -> None:
        number = self.standings.games + 1
        details = Details(unstructure(record_of(outcome)), list(map(log_of, outcome.conduct)))
        self._store.add_game(number, game, details)
        self._totals.add(game)
        self._files.add_game(number, game)
        if first := self._yet_to_play.intersection(seat.entrant for seat in game):
            self._yet_to_play -= first
            self._tracker.note_own_files(first, is_end=False)  # in case this run is killed
        self._table.if_due()

    def finish(self) -> list[str]:
        self._tracker.end()
        self._files.repair(self.standings.games)
        leaderboard = self._write_standings()
        grades = grades_of(self._store, self.standings, leaderboard)
        self._files.write_grades(grades_csv(grades))
        if self.anchor is not None and not leaderboard.anchor:
            warn(NO_ANCHOR)
        versions = self._tracker.versions
        results = Results(leaderboard, self._totals, versions, grades, self._store, self._files)
        write_pages(results, self.review_order)
        return [*leaderboard.lines(), *grades_summary(grades)]

    def _write_standings(self) -> Leaderboard:
        leaderboard = Leaderboard(self.standings, self._totals.rankings, self.anchor)
        self._files.write(STANDINGS, leaderboard.csv())
        return leaderboard
