"""The arena's main loop schedules games, and counts their results as they end."""

import argparse
import math
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Protocol

from tqdm import tqdm

from vabanque_protocol.games import Setup
from vabanque_protocol.text import counted

from . import output
from .comparison import Comparison
from .play.job import Entrant, GameJob, Outcome
from .play.runner import GameRunner
from .results import GameResult, game_of, ranking_of
from .schedule import Schedule, comparison_lineup
from .standings import Standings


class ResultSink(Protocol):
    """This interface receives a run's results. It is a `League` or a `Tournament`."""

    standings: Standings
    playing: dict[int, Entrant]  # by their rows in the standings, in the order typed
    anchor: int | None  # the row whose rating is held fixed

    def past(self) -> Iterable[GameResult]:
        """Return the games of earlier runs."""

    def confirm(self, lineup: Sequence[int]) -> bool:
        """Return whether the lineup can play. An entrant that cannot is removed from `playing`."""

    def add(self, game: GameResult, outcome: Outcome) -> None: ...

    def finish(self) -> list[str]:
        """Write the remaining files, and return the lines to print."""


class Tournament:
    """This `ResultSink` keeps its standings only in memory, for a run without a league."""

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self.standings = Standings(entrant.label for entrant in entrants)
        self.playing: dict[int, Entrant] = {}
        self.anchor: int | None = None
        for row, entrant in zip(self.standings.rows, entrants, strict=True):
            if entrant.problem:
                row.problem = entrant.problem
            else:
                self.playing[row.id] = entrant

    def past(self) -> Iterable[GameResult]:
        return ()

    def confirm(self, lineup: Sequence[int]) -> bool:
        return True

    def add(self, game: GameResult, outcome: Outcome) -> None:
        self.standings.add(game)

    def finish(self) -> list[str]:
        return self.standings.lines()


class Run:
    """A run of the arena picks lineups, counts results, and writes `--csv` and `--records`."""

    def __init__(
        self,
        args: argparse.Namespace,
        setup: Setup,
        sink: ResultSink,
        errors: output.WriteErrors,
    ) -> None:
        self._args = args
        self._setup = setup
        self._sink = sink
        self._games: int = args.games
        self._errors = errors
        self._comparison = Comparison(*list(sink.playing)[:2]) if args.compare else None

    def play(self, runner: GameRunner) -> None:
        sink, comparison = self._sink, self._comparison
        held = sink.standings.games
        if held >= self._games and not comparison:
            output.warn(
                f"The league already holds {counted(held, 'game')}. For more, raise --games."
            )
        # The anchor's luck moves every rating. This share makes the leads over it surest.
        share = math.isqrt(len(sink.playing)) or 1
        schedule = Schedule(self._setup.players, Random(held), sink.anchor, share)
        for game in sink.past():
            schedule.count([seat.entrant for seat in game])
            if comparison:
                comparison.add(ranking_of(game))
        # With `disable` None, tqdm shows the bar only on a terminal.
        with tqdm(
            total=None if comparison else self._games,
            initial=held,
            unit="game",
            leave=False,
            disable=self._args.trace or None,
        ) as bar:
            for lineup, outcome in runner.play_all(self._jobs(schedule, runner)):
                self._count(game_of(lineup, outcome), outcome)
                bar.update()
                if self._is_decided():
                    break

    def finish(self) -> list[str]:
        """Write the remaining files, and return the lines to print."""
        held, rows = self._sink.standings.games, self._sink.standings.rows
        if held and (self._args.league or self._args.csv in self._errors.unresolved):
            self._write_csv()
        lines = self._sink.finish()
        if self._comparison:
            lines += self._comparison.lines(*(rows[id].label for id in self._comparison.pair))
        count = f"{held} of {max(held, self._games)} games"
        if self._is_decided():
            count = counted(held, "game")
        elif held < self._games:
            count += " (stopped early)"
        return [f"{self._setup.game.name} for {self._setup.players}: {count}", *lines]

    def _jobs(self, schedule: Schedule, runner: GameRunner) -> Iterator[tuple[list[int], GameJob]]:
        setup, playing, rng = self._setup, self._sink.playing, Random()
        left = self._games - self._sink.standings.games
        needed = set(self._comparison.pair if self._comparison else ())
        while left > 0 and playing and needed <= playing.keys() and not self._is_decided():
            if self._comparison:
                lineup = comparison_lineup(list(playing), setup.players, rng)
            else:
                lineup = schedule.next(list(playing))
            if self._sink.confirm(lineup):
                left -= 1
                entrants = [playing[id] for id in lineup]
                yield lineup, GameJob(setup.game.name, setup.options, entrants, runner.settings)

    def _count(self, game: GameResult, outcome: Outcome) -> None:
        self._sink.add(game, outcome)
        if self._comparison:
            self._comparison.add(ranking_of(game))
        if records := self._args.records:
            with self._errors.writing(records, repairs=False):
                output.save_record(records, self._sink.standings.games, outcome)
        self._write_csv()

    def _write_csv(self) -> None:
        if self._args.csv:
            with self._errors.writing(self._args.csv):
                output.write_csv(self._args.csv, self._sink.standings.csv())

    def _is_decided(self) -> bool:
        return bool(self._comparison and self._comparison.verdict)
