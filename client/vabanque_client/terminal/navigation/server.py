"""The way between the screens of one server: its lobby, its rooms and their replays."""

import re
from collections.abc import Callable
from functools import partial

import attrs

from vabanque_protocol.games.record import BadRecord, Record, read_record
from vabanque_protocol.text import fold, listing
from vabanque_protocol.wire.messages import RecordReply
from vabanque_protocol.wire.requests import Create, GetRecord, Join, Request, Watch

from ...net.session import Session
from ..errors import UserError
from ..records import save_record
from ..screens.ask import Ask
from ..screens.lobby import Lobby
from ..screens.new_game import NewGame
from ..screens.replay import Replay
from ..screens.room import Exits, RoomScreen
from ..settings import LEVELS, Profile
from ..shell import Shell
from ..state.room import RoomState
from ..state.server import ServerState
from .hints import give_hint


class ServerNavigator:
    def __init__(
        self,
        session: Session,
        shell: Shell,
        memory: Profile,
        server: str,
        invitation: str,
        leave: Callable[[], None],
    ) -> None:
        self.visit = ServerState(session, shell, self, invitation)
        self._shell = shell
        self._memory = memory
        self._server = server  # the name under which its token is kept
        self._leave = leave
        self._arrived = False

    @property
    def playing(self) -> bool:
        return any(table.playing for table in self.visit.tables.values())

    def welcomed(self, token: str, rooms: list[str]) -> None:
        self._memory.keep_token(self._server, self.visit.session.name, token)
        if self._arrived:
            return
        self._arrived = True
        if rooms:
            self.visit.expect(rooms[-1])
            self._shell.say(
                "Your unfinished game was waiting. Type leave to give it up for a new one."
            )
        elif self.visit.solo:
            self._new_game("")
        else:
            self._lobby()

    def entered(self, table: RoomState, asked: bool) -> None:
        """A room comes to the front if the player asked for it, or was looking at it."""
        if asked or self._shell.screen.room == table.code:
            self._sit_at(table)

    def lost(self, table: RoomState) -> None:
        if self._shell.screen.room == table.code:
            self._lobby()

    def locked_out(self, request: Request, message: str) -> None:
        assert isinstance(request, Join | Watch | GetRecord)
        back = partial(self._shell.show, self._shell.screen)

        def answered(password: str) -> None:
            self.visit.send(attrs.evolve(request, password=password))
            back()

        question = f"What is the password of room {request.room}?"
        self._shell.show(Ask("Password", question, answered, back, secret=True))
        self._shell.say(message, problem=True)

    def _lobby(self) -> None:
        self._shell.show(Lobby(self.visit, self._new_game, self._sit_at, self._replay, self._leave))

    def _new_game(self, typed: str) -> None:
        form = NewGame(self.visit.solo, self._memory.settings.level, self._create, self._lobby)
        form.start(typed) if typed else self._shell.show(form)

    def _create(self, request: Create, level: str | None) -> None:
        self.visit.create(request, LEVELS[self._level(level)] if level else None)

    def _level(self, typed: str) -> str:
        settings = self._memory.settings
        if typed and fold(typed) not in LEVELS:
            raise UserError(f"Bots are {listing(LEVELS)}.")
        settings.level = fold(typed) or settings.level
        self._memory.save()
        return settings.level

    def _sit_at(self, table: RoomState) -> None:
        shell = self._shell
        exits = Exits(
            lobby=self._lobby,
            new_game=partial(self._new_game, ""),
            replay=partial(self._replay, table.code),
            save=lambda typed: self._with_record(
                table.code, partial(self._save, typed, table.code)
            ),
            show_log=lambda: shell.show_page("Log", list(table.log), from_end=True),
            hint=lambda: shell.spawn(partial(give_hint, table, shell.say)),
            level=self._level,
        )
        shell.show(RoomScreen(table, self.visit, exits, shell.now))

    def _replay(self, code: str) -> None:
        back = partial(self._shell.show, self._shell.screen)
        self._with_record(code, lambda record: self._shell.show(Replay(record, back)))

    def _save(self, typed: str, code: str, record: Record) -> None:
        path = save_record(record, typed, code)
        quoted = path if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'
        self._shell.say(f"Saved. Open it with: vabanque --replay {quoted}")

    def _with_record(self, code: str, use: Callable[[Record], None]) -> None:
        def received(reply: RecordReply) -> None:
            try:
                self._shell.attempt(lambda: use(read_record(reply.record)))
            except BadRecord as error:
                self._shell.say(f"That game cannot be replayed: {error}", problem=True)

        self.visit.on_record = received
        self.visit.send(GetRecord(code))
