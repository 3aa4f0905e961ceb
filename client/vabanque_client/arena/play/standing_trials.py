"""These trials do to a standing bot what a server's players would, in one run of its program."""

import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, closing
from typing import Any

import trio

from vabanque_protocol.errors import Code
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.framing import frame
from vabanque_protocol.wire.messages import YourTurn
from vabanque_protocol.wire.requests import (
    Create,
    CreateTournament,
    Invite,
    Join,
    JoinTournament,
    Kick,
    MakeMove,
    Rematch,
    Request,
    StartRound,
)

from ...net.errors import SessionError
from ...net.session import Answered, Offline, Refused, Session
from .conduct import Conduct, Fault, FaultKind
from .deliveries import Delivery
from .game import ServerAccess
from .job import StandingResult, StandingTrial, Task
from .launcher import Program
from .relay import Relay, SeatAccess, tracer

_POLL = 0.02
_SETTLING = 0.2  # seconds in which a bot may yet fail on a trial's last message
_EXIT_TIME = 3.0
_RECONNECTS_WITHIN = 2.5  # PROTOCOL.md says to try about once a second


class _StandingRelay(Relay):
    """This relay lets the server seat the bot in any room, and notes what becomes of it."""

    name = ""
    is_standing = False
    cuts_next_turn = False
    heard = 0.0  # when the server last had news for it

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.hellos: list[Map] = []
        self.playing: set[str] = set()
        self.ended: set[str] = set()

    def _amend(self, request: Map) -> bytes | None:
        match request.get("type"):
            case "hello":
                self.hellos.append(request)
                return frame(self._signed_in(request))
            case "leave" if str(request.get("room")).upper() in self.playing:
                self._disqualify(Fault(FaultKind.LEFT, "it left a game"))
                return None
            case "create" | "play" | "add_bot" | "free_seat" | "hint" | "review":
                return super()._amend(request)
        return frame(request)

    def _note(self, message: Map) -> None:
        match message["type"]:
            case "welcome":
                self.name, self.is_standing = message["name"], bool(message.get("standing"))
            case "turn" if self.cuts_next_turn and message["step"] > 5:
                self.cuts_next_turn = False
                raise trio.BrokenResourceError
            case "turn":
                self.heard = trio.current_time()
                self.playing.add(message["room"])
            case "game_over":
                self.playing.discard(message["room"])
                self.ended.add(message["room"])
            case "error" if message["code"] != Code.KICKED:
                super()._note(message)


class _Person:
    """A person sits with the bot, moves at random, and makes the requests of the trials."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._answer, self._answers = trio.open_memory_channel[Answered | Refused](1)

    async def run(self) -> None:
        while True:
            match news := await self._session.receive():
                case YourTurn(room=room, step=step, legal=legal):
                    self._session.send(MakeMove(room, step, random.choice(legal)))
                case Answered() | Refused():
                    await self._answer.send(news)
                case Offline(reason=reason):
                    raise SessionError(reason)

    async def ask(self, request: Request) -> Any:
        """Return the reply. Raises `_Failed` for a refusal, which only the bot can have caused."""
        self._session.send(request, use=lambda _: None)
        answer = await self._answers.receive()
        if isinstance(answer, Refused):
            raise _Failed(f"a player's `{request.type}` was refused: {answer.error.message}")
        return answer.reply


class _Failed(Exception):
    """The bot did not do what a trial needs. The message is a fault's text."""


class _Trials:
    """This class runs the trials in order, until the bot's first fault."""

    def __init__(self, task: Task, server: ServerAccess, token: str, people: list[_Person]) -> None:
        (entrant,), settings = task.job.entrants, task.job.settings
        self.result = StandingResult([], Conduct())
        self._job, self._server, self._token = task.job, server, token
        self._host, *self._guests = people
        self._players = len(people) + 1
        self._patience = max(settings.start_ms, 3 * settings.turn_ms) / 1000
        self._scope = trio.CancelScope()
        conduct, access = self.result.conduct, SeatAccess(*server, "", 0, token)
        trace = tracer(settings.trace, entrant.label, "")
        self._relay = _StandingRelay(
            access, conduct, self._fail, self._fail, Delivery, trace, self._mark_log
        )
        self._program = Program(entrant, task.confinement, conduct, self._fail)
        self._last_room = ""

    async def run(self) -> None:
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._run_program)
                try:
                    await self._run_trials()
                except _Failed as failure:
                    if not self._relay.connections:  # if it is exiting, that is the cause
                        await trio.sleep(_EXIT_TIME)
                    self._program.is_hung = True
                    self._fail(Fault(FaultKind.TOO_SLOW, str(failure)))
                self._scope.cancel()

    async def _run_program(self) -> None:
        status = await self._program.run("", 0, self._relay.serve)
        if self.result.tried[-1] is not StandingTrial.REPLACED:
            self._fail(Fault(FaultKind.EXITED, f"it exited with status {status}"))

    async def _run_trials(self) -> None:
        trials: dict[StandingTrial, Callable[[], Awaitable[None]]] = {
            StandingTrial.INVITATION: self._invitation,
            StandingTrial.REMATCH: self._rematch,
            StandingTrial.SEVERAL: self._several_games,
            StandingTrial.LOST_SEAT: self._lost_seat,
            StandingTrial.TOURNAMENT: self._tournament,
            StandingTrial.LOST_CONNECTION: self._lost_connection,
            StandingTrial.REPLACED: self._replaced,
        }
        for trial, run in trials.items():
            terms = self.result.conduct.terms
            if trial is StandingTrial.SEVERAL and terms and min(terms.at_once, terms.share) < 2:
                continue
            self.result.tried.append(trial)
            await run()

    async def _invitation(self) -> None:
        await self._until(lambda: self._relay.is_standing, "it did not say `hello` with `stand`")
        self._last_room = await self._invite()
        await self._play(self._last_room)

    async def _rematch(self) -> None:
        await trio.sleep(_SETTLING)
        for person in (self._host, *self._guests):
            joined = await person.ask(Rematch(self._last_room))
        await self._finish(joined.room)

    async def _several_games(self) -> None:
        await self._play(await self._invite(), await self._invite())

    async def _lost_seat(self) -> None:
        await self._host.ask(Kick(await self._invite(), self._relay.name))
        await self._play(await self._invite())

    async def _tournament(self) -> None:
        job = self._job
        info = await self._host.ask(
            CreateTournament(job.game, 1, self._players, options=job.options)
        )
        await self._host.ask(Invite(self._relay.name, tournament=info.tournament))
        for person in (self._host, *self._guests):
            await person.ask(JoinTournament(info.tournament))
        games = len(self._relay.ended)
        await self._host.ask(StartRound(info.tournament))
        await self._until(lambda: len(self._relay.ended) > games, "it did not answer a turn")
        await trio.sleep(_SETTLING)

    async def _lost_connection(self) -> None:
        relay, hellos = self._relay, len(self._relay.hellos)
        relay.cuts_next_turn = True
        room = await self._invite()
        await self._fill(room)
        await self._until(lambda: not relay.cuts_next_turn, "it did not answer a turn")
        await self._until(lambda: len(relay.hellos) > hellos, "it did not connect again")
        if relay.hellos[-1].get("token") != relay.own_token:
            raise _Failed("it came back without its token, and so would lose its name")
        if relay.hellos[-1].get("stand") is None:
            raise _Failed("it came back without `stand`, so nobody can invite it")
        await self._finish(room)

    async def _replaced(self) -> None:
        hellos = len(self._relay.hellos)
        address, password = self._server
        twin = Session(address, self._relay.name, token=self._token, password=password)
        with closing(twin):
            await twin.connect()
            await trio.sleep(_RECONNECTS_WITHIN)
        if len(self._relay.hellos) > hellos:
            raise _Failed("it connected again after `replaced`")

    async def _invite(self) -> str:
        """Seat the bot in a new room, which has no clock, as few people's rooms have."""
        joined = await self._host.ask(Create(self._job.game, self._players, self._job.options))
        await self._host.ask(Invite(self._relay.name, joined.room))
        return str(joined.room)

    async def _fill(self, *rooms: str) -> None:
        for guest in self._guests:
            for room in rooms:
                await guest.ask(Join(room))

    async def _play(self, *rooms: str) -> None:
        await self._fill(*rooms)
        await self._finish(*rooms)

    async def _finish(self, *rooms: str) -> None:
        await self._until(lambda: self._relay.ended.issuperset(rooms), "it did not answer a turn")

    async def _until(self, is_done: Callable[[], bool], otherwise: str) -> None:
        """Wait for something. Each turn that the bot is sent gives it its time anew."""
        began = trio.current_time()
        while not is_done():
            if trio.current_time() > max(began, self._relay.heard) + self._patience:
                raise _Failed(f"{otherwise} within {self._patience:g} seconds")
            await trio.sleep(_POLL)

    def _fail(self, fault: Fault) -> None:
        if not self._scope.cancel_called:
            self.result.conduct.disqualify(fault)
            self._scope.cancel()

    def _mark_log(self, message: Map) -> None:
        if message["type"] == "turn":
            self._program.log.moment = f"step {message['step']}"


async def try_standing(task: Task, server: ServerAccess) -> StandingResult:
    """Try the job's one entrant on a new server. Raises `SessionError` if that is lost."""
    assert task.standing_players
    with closing(server.session("entrant")) as player:
        await player.connect()
    async with _people(server, task.standing_players - 1) as people:
        trials = _Trials(task, server, player.token, people)
        await trials.run()
    return trials.result


@asynccontextmanager
async def _people(server: ServerAccess, count: int) -> AsyncIterator[list[_Person]]:
    with ExitStack() as sessions:
        async with trio.open_nursery() as nursery:
            people = []
            for number in range(1, count + 1):
                session = sessions.enter_context(closing(server.session(f"The arena's {number}")))
                await session.connect()
                people.append(_Person(session))
                nursery.start_soon(people[-1].run)
            yield people
            nursery.cancel_scope.cancel()
