"""This module shows a game with no server, in which a function plays the other seats."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

import trio

from vabanque_protocol.games.base import Move

from ....bots.api import Turn
from ...state.offline import OfflineGame, Pace
from ...state.room import RoomState
from ...styled_text import Line, line, read_aloud
from ..base import Command
from .base import GameScreen
from .results import results, with_log

Opponent = Callable[[Turn[Any, Any]], Move]


class OfflineShell(Pace, Protocol):
    """This interface is the part of the shell that the screens of an offline game use."""

    def suggest(self, word: str) -> str: ...

    def say(self, text: str) -> None: ...
    def changed(self) -> None: ...
    def spawn(self, job: Callable[[], Awaitable[None]]) -> None: ...
    def show_page(self, title: str, text: list[Line], from_end: bool = False) -> None: ...


def log_command(room: RoomState, shell: OfflineShell) -> Command:
    def show(_: str) -> None:
        shell.show_page("Log", list(room.log), from_end=True)

    return Command("log", "shows all that has happened", show)


class OfflineScreen(GameScreen):
    """This screen shows an `OfflineGame`. While it does, a background job moves the other seats."""

    def __init__(
        self,
        game: OfflineGame,
        opponent: Opponent,
        shell: OfflineShell,
        title: str,
        back: Callable[[], None],
    ) -> None:
        """Set up the screen. `opponent` will be called on a worker thread."""
        super().__init__(game.room, shell.now)
        self.offline = game
        self._opponent = opponent
        self._shell = shell
        self._title = title
        self._back = back
        self._shown = self._thinking = False

    def title(self) -> str:
        room = self.room
        phase = room.board.heading(room.scene) if room.scene and not room.ended else "ended"
        return f"{self._title} · {room.board.title} · {phase}"

    def draw(self, width: int, height: int) -> list[Line]:
        scene = None if self.room.ended else self.room.scene
        top = self._draw_board(scene, width, height) if scene else self._results()
        return with_log(top, self.room.log, width, height)

    def describe(self) -> list[str]:
        room = self.room
        if room.scene and not room.ended:
            return room.board.describe(room.scene)
        return read_aloud(self._results(spoken=True))

    def content_key(self) -> object:
        push = self.room.turn or self.room.over
        return push and (self, push.step)

    def prompt(self) -> Line:
        if self.room.scene and not self.room.ended:
            return self._turn_prompt(self.room.scene)
        return line("Type back to go back.")

    def commands(self) -> list[Command]:
        room = self.room
        return [
            *([self._skip_command()] if room.lagging else []),
            log_command(room, self._shell),
            Command("back", "leaves this game", lambda _: self._back(), "escape"),
        ]

    def set_shown(self, shown: bool) -> None:
        self._shown = shown
        self._let_others_move()

    def _results(self, spoken: bool = False) -> list[Line]:
        outcome = self.offline.match.outcome
        return results(self.room.board, outcome.scores, outcome.winners, spoken=spoken)

    def _play(self, move: Move, step: int) -> None:
        self.room.skip()
        self.offline.play(move)
        self._let_others_move()

    def _let_others_move(self) -> None:
        if self._shown and self.offline.others_to_move and not self._thinking:
            self._thinking = True
            self._shell.spawn(self._move_others)

    async def _move_others(self) -> None:
        game = self.offline
        while self._shown and game.others_to_move:
            turn = game.turn()
            move = await trio.to_thread.run_sync(self._opponent, turn, abandon_on_cancel=True)
            if self._shown:
                game.play(move)
                self._shell.changed()
        self._thinking = False
