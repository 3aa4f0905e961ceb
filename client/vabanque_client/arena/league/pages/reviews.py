"""This module reviews students' games for `--review`, and caches each review in a file."""

import itertools
import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any

from attrs import frozen
from cattrs import BaseValidationError

from vabanque_protocol.games.record import Record

from ....bots.records import from_stored
from ....bots.strategies import strategies_of
from ....parallel import WorkerDied, map_in_processes, with_progress
from ....review.api import Review, review
from ...output import warn
from ...play.job import from_json, to_json
from ..folder import REVIEWS
from .context import Results, SeatOf

_VERSION = 1


@frozen
class _Cached:
    """This is the content of a review's file. One that does not parse is worked out again."""

    version: int
    deals: list[Any]  # tells the game from another of its number, as after a restored backup
    review: Review


class Reviews:
    """This class finds the reviews of each student's newest version, and adds to them."""

    def __init__(self, results: Results, count: int | None) -> None:
        """With no `count`, each student has the reviews that earlier runs made."""
        self._results = results
        self._count = count
        self._folder = results.files.folder / REVIEWS
        self._cached = {path.name for path in self._folder.glob("*.json")}
        self._games = self._games_by_entrant() if count or self._cached else {}

    def of(self, entrant: int | None) -> dict[SeatOf, Review]:
        games = (game for game in self._games.get(entrant, ()) if self._name(game) in self._cached)
        found = ((game, kept) for game in games if (kept := self._read(game)))
        return dict(itertools.islice(found, self._count))

    def add_missing(self, jobs: int, stop: threading.Event) -> None:
        """Review games until each student has `count` of them, or until `stop` is set."""
        if not self._count:
            return
        if "expert" not in strategies_of(self._results.store.settings()["game"]):
            warn("This game has no expert yet, so it has no reviews.")
            return
        due = []
        for entrant, games in self._games.items():
            done = self.of(entrant)
            due += [game for game in games if game not in done][: self._count - len(done)]
        if not due or stop.is_set() or not self._results.files.make_folder(REVIEWS):
            return
        made = map_in_processes(_review, map(self._task, due), min(jobs, len(due)))
        try:
            for game, found in zip(due, with_progress(made, len(due)), strict=True):
                text = to_json(_Cached(_VERSION, self._deals(game), found))
                self._results.files.write(f"{REVIEWS}/{self._name(game)}", text)
                self._cached.add(self._name(game))
                if stop.is_set():
                    break
        except WorkerDied as error:
            warn(f"{error} The same command goes on with the reviews.")

    def _games_by_entrant(self) -> dict[int | None, list[SeatOf]]:
        """List each student's games: the worst losses first, and those that it forfeited last."""
        results = self._results
        played: dict[int, dict[int, int]] = defaultdict(dict)  # each one's seat, by game
        forfeited = set()
        for number, game in enumerate(results.store.games(), start=1):
            for seat, result in enumerate(game):
                played[result.entrant][number] = seat
                if result.forfeited:
                    forfeited.add((number, seat))
        games: dict[int | None, list[SeatOf]] = {}
        for entrant in {grade.versions[-1].id for grade in results.grades if grade.rating}:
            seats = {loss.number: loss.seat for loss in results.totals.troubles[entrant].losses}
            seats |= {n: seat for n, seat in played[entrant].items() if n not in seats}
            games[entrant] = sorted(map(SeatOf._make, seats.items()), key=forfeited.__contains__)
        return games

    def _task(self, game: SeatOf) -> tuple[Record, int]:
        return self._results.unnamed_record(*game), game.seat

    def _deals(self, game: SeatOf) -> list[Any]:
        return list(self._results.store.details(game.number).record["deals"])

    def _name(self, game: SeatOf) -> str:
        return f"game-{game.number:05}-seat-{game.seat}.json"

    def _read(self, game: SeatOf) -> Review | None:
        with suppress(OSError, ValueError, BaseValidationError):
            cached = from_json(_Cached, (self._folder / self._name(game)).read_bytes())
            if (cached.version, cached.deals) == (_VERSION, self._deals(game)):
                return cached.review
        return None


def _review(task: tuple[Record, int]) -> Review:
    record, seat = task
    return review(from_stored(record), seat)
