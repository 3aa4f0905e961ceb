"""This module finishes the host's `forget` in small steps, between the players' moves."""

import logging
from collections.abc import Callable, Iterator

from attrs import Factory, define

from ..advice.adviser import Adviser
from ..clients.names import FORGOTTEN
from ..clients.sanctions import Sanctions
from ..clients.scheduler import Scheduler
from ..clock import Clock
from ..log import report_bug
from ..rooms.history import GameHistory
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..storage.club import ClubStore
from ..storage.erasure import Step, erase_rows, erase_unused_bytes
from ..storage.errors import StoreError
from ..storage.store import Store

log = logging.getLogger(__name__)

# It is called once: with None when the name is gone, or with the cause of a delay.
Waiter = Callable[[str | None], None]

_STORED = "forgetting"  # the value that lists the unfinished jobs' players
_ACCOUNT = "forget"  # in the scheduler; on the host's own it would go before all of loopback
_ROOMS_AT_ONCE = 50
_RETRY = 0.5
_PATIENCE = 20  # seconds of failing, after which the host is told


@define
class Job:
    """A job erases one player. Only their id is stored, so a restart loses the name."""

    player: str
    name: str = ""
    waiters: list[Waiter] = Factory(list)
    failing_since: float | None = None

    def tell(self, cause: str | None) -> None:
        while self.waiters:
            self.waiters.pop()(cause)


@define
class Forgetting:
    """This queue runs the jobs one by one. It stores them, so that a restart finishes them."""

    _store: Store
    _club: ClubStore
    _clock: Clock
    _scheduler: Scheduler
    _sanctions: Sanctions
    _history: GameHistory
    _lobby: Lobby
    _adviser: Adviser
    jobs: list[Job] = Factory(list)

    def resume(self) -> None:
        for player in (self._store.value(_STORED) or "").split():
            self.add(player)

    def add(self, player: str, name: str = "") -> Job:
        """Queue a job. It is stored by the same commit as the member's removal."""
        self.jobs.append(Job(player, name))
        self._save()
        if len(self.jobs) == 1:
            self._start()
        return self.jobs[-1]

    def _save(self) -> None:
        self._store.set_value(_STORED, " ".join(job.player for job in self.jobs))

    def _start(self) -> None:
        steps = self._steps(self.jobs[0].player)
        self._scheduler.defer(_ACCOUNT, lambda: self._run(next(steps), steps))

    def _run(self, step: Step, steps: Iterator[Step]) -> None:
        job = self.jobs[0]
        for queued in self.jobs:  # or they could come back, and be erased from new games
            self._sanctions.note_removal(queued.player)
        try:
            following = step if step() else next(steps, None)
        except StoreError as error:
            self._note_failure(job, str(error))
            self._clock.call_at(
                self._clock.now() + _RETRY, lambda: self._run(step, steps), _ACCOUNT
            )
            return
        except Exception as error:
            report_bug(error, "forgetting a member")
            job.tell("the server failed. Look at its log, and restart it.")
            return
        job.failing_since = None
        if following:
            self._scheduler.defer(_ACCOUNT, lambda: self._run(following, steps))
        else:
            self._finish()

    def _note_failure(self, job: Job, cause: str) -> None:
        if job.failing_since is None:
            job.failing_since = self._clock.now()
            log.info("Forgetting a member waits: %s", cause)
        if self._clock.now() - job.failing_since >= _PATIENCE:
            job.tell(cause)

    def _finish(self) -> None:
        log.warning("Host: A member is forgotten.")
        self.jobs.pop(0).tell(None)
        self._save()
        if self.jobs:
            self._start()

    def _steps(self, player: str) -> Iterator[Step]:
        done: set[Room] = set()
        yield self._room_eraser(player, done)
        yield from erase_rows(self._store, self._club, player, FORGOTTEN)
        # Meanwhile someone may have opened an ended game, or a rematch of it.
        yield self._room_eraser(player, done)
        self._history.clear()
        self._adviser.clear_cache()
        self._lobby.listing.load_ended()
        yield from erase_unused_bytes(self._store)

    def _room_eraser(self, player: str, done: set[Room]) -> Step:
        """Return a step for the rooms in memory, including those that open while it runs."""
        left: list[Room] = []

        def step() -> bool:
            is_last = False
            if not left:
                left.extend(room for room in self._lobby.rooms.values() if room not in done)
                is_last = len(left) <= _ROOMS_AT_ONCE
            for room in left[-_ROOMS_AT_ONCE:]:
                room.forget(player, FORGOTTEN)
                done.add(room)
            del left[-_ROOMS_AT_ONCE:]
            return not is_last

        return step
