"""This module supervises one entrant at one seat. If it fails, `random` finishes the game."""

from contextlib import closing
from typing import Any

import trio

from vabanque_protocol.games.base import Move
from vabanque_protocol.text import listing
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.requests import Join

from ...bots.api import Turn
from ...bots.online.runner import BotRunner
from ...bots.online.scheduler import TurnScheduler
from ...bots.online.series import play_games
from ...bots.strategies.budget import Budget
from ...net.session import Session
from .conduct import Conduct, Fault, FaultKind
from .deliveries import DELIVERIES, Delivery
from .job import Confinement, Entrant, JobSettings
from .launcher import Program, new_listener, serve_at
from .relay import Relay, SeatAccess, tracer
from .windows_files import explanation

_MOST_TIMEOUTS = 3  # this many in a row disqualify
_EXIT_TIME = 1.0  # seconds for a program to exit after the game
_READING_TIME = 0.1  # a standing bot does not exit, and only gets this long to read the end


class SeatSupervisor:
    """A supervisor runs one seat's entrant and relay, and disqualifies the entrant if it fails."""

    def __init__(
        self, entrant: Entrant, access: SeatAccess, settings: JobSettings, confinement: Confinement
    ) -> None:
        self.conduct = Conduct()
        self.stand_in_steps: set[int] = set()  # the turns that `random` answered after a forfeit
        self._entrant = entrant
        self._access = access
        self._settings = settings
        self._late = 0  # consecutive timeouts
        self._entrant_scope = trio.CancelScope()
        trace = tracer(settings.trace, entrant.label, access.room)
        delivery = Delivery if entrant.strategy else DELIVERIES[settings.delivery]
        charge = self._disqualify if settings.strict else self.conduct.charge
        self._relay = Relay(
            access, self.conduct, self._disqualify, charge, delivery, trace, self._on_message
        )
        self._program = Program(entrant, confinement, self.conduct, self._disqualify)

    async def run(self) -> None:
        with self._entrant_scope:
            if self._entrant.strategy:
                await self._run_built_in(self._entrant.strategy)
            else:
                await self._run_program(until_seated=False)
        if self.conduct.disqualified:
            await self._play("random", self._access.server)
        elif self._late and self.conduct.lingered:
            self.conduct.charge(Fault(FaultKind.TOO_SLOW, "it hung on its last turn"))

    async def try_seating(self) -> None:
        """Run the program only until it has taken its seat."""
        with self._entrant_scope:
            await self._run_program(until_seated=True)

    def moved(self, late: bool) -> None:
        if self.conduct.disqualified:
            return
        if late:
            self._late += 1
            self.conduct.timeouts += 1
        else:
            self._late = 0
        self._program.is_hung = late
        if self._late >= (1 if self._settings.strict else _MOST_TIMEOUTS):
            turns = "a turn" if self._late == 1 else f"{self._late} turns running"
            silent = f"did not answer {turns} within {self._settings.turn_ms} ms (--turn-ms)"
            if self._relay.connections:
                self._disqualify(Fault(FaultKind.TOO_SLOW, f"it {silent}"))
            else:
                self._disqualify(Fault(FaultKind.LEFT, f"it closed its connection and {silent}"))

    def game_over(self) -> None:
        self._entrant_scope.deadline = trio.current_time() + (
            _READING_TIME if self.conduct.terms else _EXIT_TIME
        )

    def _disqualify(self, fault: Fault) -> None:
        if not self._relay.saw_game_over and not self._entrant_scope.cancel_called:
            self.conduct.disqualify(fault)
            self._entrant_scope.cancel()

    def _on_message(self, message: Map) -> None:
        if message["type"] == "turn":
            self._program.log.moment = f"step {message['step']}"
        elif message["type"] == "game_over":
            self._program.poll_usage()  # a short game may end before the first poll
            if not self._late:
                self._program.log.moment = "end"

    async def _run_built_in(self, strategy: str) -> None:
        with new_listener() as listener:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(serve_at, listener, self._relay.serve)
                await self._play(strategy, Address(*listener.getsockname()))
                nursery.cancel_scope.cancel()

    async def _run_program(self, until_seated: bool) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._await_seating, until_seated)
            await self._await_exit()
            nursery.cancel_scope.cancel()

    async def _await_exit(self) -> None:
        conduct, access = self.conduct, self._access
        conduct.lingered = True
        try:
            status = await self._program.run(access.room, access.seat, self._relay.serve)
        except OSError as error:
            await self._failed(FaultKind.NO_SEAT, f"it could not be started ({error.strerror})")
            return
        conduct.lingered = False
        exited = f"it exited with status {status}"
        if not conduct.took_seat:
            unseated = f"{self._relay.why_unseated}{self._omission()}"
            await self._failed(FaultKind.NO_SEAT, f"{exited}; {unseated}")
        elif not self._relay.saw_game_over:
            await self._failed(FaultKind.EXITED, f"{exited} before the game's end")
        elif status and self._settings.strict:
            conduct.charge(Fault(FaultKind.EXITED, f"{exited} on `game_over`"))

    async def _failed(self, kind: FaultKind, text: str) -> None:
        """Disqualify the program, with the cause if its files show one."""
        output = self.conduct.error_output
        cause = await trio.to_thread.run_sync(explanation, self._entrant, output)
        self._disqualify(Fault(kind, f"{text}; {cause}" if cause else text))

    async def _await_seating(self, then_end: bool) -> None:
        with trio.move_on_after(self._settings.start_ms / 1000):
            await self._relay.seated.wait()
            if then_end:
                self._entrant_scope.cancel()
            return
        self._program.is_hung = True
        late = f"within {self._settings.start_ms} ms (--start-ms)"
        await self._failed(
            FaultKind.NO_SEAT, f"{self._relay.why_unseated} {late}{self._omission()}"
        )

    def _omission(self) -> str:
        """Return a clause for a fault's text if the command lacks `{address}` or `{room}`."""
        line = " ".join(self._entrant.command)
        missing = [name for name in ("{address}", "{room}") if name not in line]
        return (
            f", and its command has no {listing(missing)}"
            if missing and line and not self.conduct.terms
            else ""
        )

    async def _play(self, strategy: str, address: Address) -> None:
        access, scheduler = self._access, TurnScheduler(Budget(self._settings.think_ms / 1000))
        session = Session(
            address, strategy, token=access.token, password=access.password, updates=False
        )
        policy = scheduler.policy(strategy)

        async def move(turn: Turn[Any, Any]) -> Move:
            if self.conduct.disqualified:
                self.stand_in_steps.add(turn.step)
            return await policy(turn)

        with closing(session):
            runner = BotRunner(session, lambda: move)
            join = Join(access.room, access.seat)
            await play_games(session, runner, join, 1, lambda _: None)
