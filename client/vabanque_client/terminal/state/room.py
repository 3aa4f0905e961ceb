"""One room as this player knows it, and the pace at which its game is shown."""

from collections import deque
from collections.abc import Callable

from vabanque_protocol.games.base import Event
from vabanque_protocol.text import fold, isolate, visible
from vabanque_protocol.wire.messages import GameOver, Joined, Push, RoomInfo, SeatInfo, YourTurn

from ..boards import BOARDS
from ..boards.base import Roster, Scene
from ..styled_text import Line, line

_LOG_LINES = 3000


class RoomState:
    """Owns one room's seats, event history and log, and the scenes still to be shown.

    `scene` is what is shown, and may lag behind `turn` and `over`, which are the truth.
    """

    def __init__(self, joined: Joined, paced: bool, echo: Callable[[str], None]) -> None:
        self.joined = joined
        self.code = joined.room
        self.roster = Roster([], joined.seat)
        self.board = BOARDS[joined.game](self.roster, joined.options)
        self.scene: Scene | None = None
        self.latest: Scene | None = None
        self.turn: YourTurn | None = None
        self.over: GameOver | None = None
        self.deadline: float | None = None
        self.events: list[Event] = []
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self._paced = paced
        self._echo = echo
        self._coming: deque[Scene] = deque()
        self._held_until = 0.0
        self.set_seats(joined.seats)

    @property
    def lagging(self) -> bool:
        return bool(self._coming)

    @property
    def ended(self) -> bool:
        return self.over is not None and not self._coming

    @property
    def playing(self) -> bool:
        return self.latest is not None and self.over is None and self.roster.me is not None

    @property
    def open_seats(self) -> int:
        return sum(seat.open for seat in self.seats)

    def info(self) -> RoomInfo:
        """As the lobby would list it, but for the lock, of which `joined` says nothing."""
        joined = self.joined
        setup = joined.game, joined.players, joined.options, joined.turn_ms
        return RoomInfo(
            self.code, *setup, "playing" if self.latest else "waiting", False, self.seats
        )

    def set_seats(self, seats: list[SeatInfo]) -> None:
        self.seats = seats
        names = (isolate(seat.name or "(open)") for seat in seats)
        self.roster.names = [
            f'"{name}"' if fold(visible(name)) == "you" else name for name in names
        ]
        self.roster.notes = {
            seat.seat: "away" if not seat.connected else "bot"
            for seat in seats
            if seat.name and (seat.bot or not seat.connected)
        }

    def note(self, text: str, style: str = "") -> None:
        self.log.append(line(text, style))
        self._echo(text)

    def follow(self, push: Push, now: float) -> None:
        catching_up = self.latest is None
        self.events += push.events
        self.turn = push if isinstance(push, YourTurn) else None
        self.deadline = None
        if isinstance(push, GameOver):
            self.over = push
            self.latest = Scene(push.view) if push.view else None
        else:
            known = {push.seat: push.private} if push.seat is not None and push.private else {}
            self.latest = Scene(push.view, push.to_move, known)
            if push.ms_left is not None:
                self.deadline = now + push.ms_left / 1000
        if self.latest:
            self._coming += self.board.scenes(push.events, self.latest)
        if catching_up or not self._paced or (self.turn and self.deadline is not None):
            self.skip()
        self.advance(now)

    def advance(self, now: float) -> bool:
        """Shows the next scene if its time has come."""
        if not self._coming or now < self._held_until:
            return False
        self._held_until = now + self._show_next().hold
        return True

    def skip(self) -> None:
        self._held_until = 0.0
        while self._coming:
            self._show_next()

    def _show_next(self) -> Scene:
        self.scene = self._coming.popleft()
        for sentence in self.scene.words:
            self.note(sentence)
        return self.scene
