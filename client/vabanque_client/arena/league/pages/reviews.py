"""This module reviews students' games for `--review`, and caches each review in a file."""

import itertools
import threading
from collections import defaultdict
from contextlib import suppress

from attrs import frozen
from cattrs import BaseValidationError

from vabanque_protocol.games.record import Record

from ....bots.records import from_stored
from ....parallel import WorkerDied, map_in_processes, with_progress
from ....review.api import Review, review
from ...output import warn
from ...play.job import from_json, to_json
from ..folder import REVIEWS
from .context import Results, SeatOf

_VERSION = 1
_BATCH = 200  # games that are held in memory at once


@frozen
class _Cached:
    """This is the content of a review's file. One that does not parse is worked out again."""

    version: int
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

    def of(self, entrant: int) -> dict[SeatOf, Review]:
        games = (game for game in self._games.get(entrant, ()) if self._name(game) in self._cached)
        found = ((game, kept) for game in games if (kept := self._read(game)))
        return dict(itertools.islice(found, self._count))

    def add_missing(self, jobs: int, stop: threading.Event) -> None:
        """Review games until each student has `count` of them, or until `stop` is set."""
        due = []
        for entrant, games in self._games.items() if self._count else ():
            done = self.of(entrant)
            due += [game for game in games if game not in done][: (self._count or 0) - len(done)]
        if not due or stop.is_set() or not self._results.files.make_folder(REVIEWS):
            return
        batches = (due[start : start + _BATCH] for start in range(0, len(due), _BATCH))
        made = itertools.chain.from_iterable(
            map_in_processes(_review, [self._task(game) for game in batch], jobs)
            for batch in batches
        )
        try:
            for game, found in zip(due, with_progress(made, len(due)), strict=True):
                text = to_json(_Cached(_VERSION, found))
                self._results.files.write(f"{REVIEWS}/{self._name(game)}", text)
                self._cached.add(self._name(game))
                if stop.is_set():
                    break
        except WorkerDied as error:
            warn(f"{error} The same command goes on with the reviews.")

    def _games_by_entrant(self) -> dict[int, list[SeatOf]]:
        """List each student's games: the worst losses first, and those that it forfeited last."""
        results = self._results
        played: dict[int, dict[int, tuple[bool, int]]] = defaultdict(dict)
        for number, game in enumerate(results.store.games(), start=1):
            for seat, result in enumerate(game):
                played[result.entrant].setdefault(number, (result.forfeited, seat))
        games = {}
        for entrant in {grade.versions[-1].id for grade in results.grades if grade.rating}:
            losses = results.totals.troubles[entrant].losses
            worst = {loss.number: (loss.forfeited, loss.seat) for loss in losses}
            ordered = sorted((worst | played[entrant] | worst).items(), key=lambda item: item[1][0])
            games[entrant] = [SeatOf(number, seat) for number, (_, seat) in ordered]
        return games

    def _task(self, game: SeatOf) -> tuple[Record, int]:
        return self._results.unnamed_record(*game), game.seat

    def _name(self, game: SeatOf) -> str:
        return f"game-{game.number:05}-seat-{game.seat}.json"

    def _read(self, game: SeatOf) -> Review | None:
        with suppress(OSError, ValueError, BaseValidationError):
            cached = from_json(_Cached, (self._folder / self._name(game)).read_bytes())
            return cached.review if cached.version == _VERSION else None
        return None


def _review(task: tuple[Record, int]) -> Review:
    record, seat = task
    return review(from_stored(record), seat)
