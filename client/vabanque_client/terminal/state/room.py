"""This module models one room as this player knows it, and paces the display of its game."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from vabanque_protocol.games.base import Event, View
from vabanque_protocol.text import fold, isolate, visible
from vabanque_protocol.wire.messages import (
    GameOver,
    Joined,
    Notice,
    PastGame,
    Push,
    RoomInfo,
    RoomStatus,
    SeatInfo,
    TableInfo,
    Watchers,
    YourTurn,
)

from ..boards import BOARDS
from ..boards.base import Roster, Scene
from .log import CHAT, Log

# The server words its notices for the others. These replace them for the seat's own player.
_OWN_NOTICES = {
    "stand_in": "A house bot stands in for you.",
    "back": "You take your seat back from the house bot.",
    "taken": "You take over a freed seat.",
}


class RoomState:
    """This class models one room: its seats, events and log, and a queue of scenes to show.

    `scene` is the one on screen. It may lag behind `turn` and `over`, which are up to date.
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
        self.rated = joined.rated  # None if the server is too old to say
        self.paused_by: str | None = None
        self.starter: str | None = None  # the creator's name, while only they may add bots
        # Who may add bots comes in the `room` push, just after `joined`.
        self.awaits_starter = joined.rated is not None and not joined.creator
        self.events: list[Event] = []
        self.log = Log()
        self.watchers = Watchers(self.code, [], 0)
        self.result: PastGame | None = None
        self.awaits_result = False
        self.table: TableInfo | None = None  # its entrants and their points, in a tournament
        self.next_table: RoomState | None = None  # which waits until this game has been shown
        self.had_seat = False  # whether this player's seat was freed after the start
        self.was_live = False  # whether this player was here before the game's end
        self.kicked = False  # whether this player has been put out of the room
        self.echo = echo
        self.stop_at: Callable[[View], bool] | None = None  # pause at the first matching scene
        self._watchers_told: list[str] = []  # outlasts a reconnection, unlike `watchers`
        self._catching_up = True  # the next push has the whole event history
        self._paced = paced
        self._queued: deque[Scene] = deque()
        self._held_until = 0.0
        self._clock_stopped_at = 0.0  # it has a meaning only during a pause
        self.set_seats(joined.seats)

    @property
    def lagging(self) -> bool:
        return bool(self._queued)

    @property
    def stopped(self) -> bool:
        return bool(self.scene and self.stop_at and self.stop_at(self.scene.view))

    @property
    def ended(self) -> bool:
        return self.over is not None and not self._queued

    @property
    def playing(self) -> bool:
        return self.latest is not None and self.over is None and self.seated

    @property
    def seated(self) -> bool:
        return self.roster.me is not None and not self.kicked

    @property
    def has_stand_in(self) -> bool:
        """Whether a house bot plays in this player's seat, as others may ask for a slow player."""
        return self.playing and any(s.stand_in for s in self.seats if s.seat == self.roster.me)

    @property
    def open_seats(self) -> int:
        return sum(seat.open for seat in self.seats)

    def info(self) -> RoomInfo:
        """Describe the room as the lobby would. It counts as unlocked: `joined` does not say."""
        joined = self.joined
        setup = joined.game, joined.players, joined.options, joined.turn_ms
        state: RoomStatus = "playing" if self.latest else "waiting"
        return RoomInfo(
            self.code,
            *setup,
            state,
            False,
            self.seats,
            self.rated,
            paused_by=self.paused_by,
            tournament=joined.tournament,
        )

    def seconds_left(self, now: float) -> float | None:
        """Return the time on the clock, if there is one. It stands still during a pause."""
        if self.deadline is None:
            return None
        return self.deadline - (self._clock_stopped_at if self.paused_by else now)

    def pause_line(self) -> str:
        if not self.paused_by:
            return ""
        advice = "Type resume to go on." if self.seated else "Any player may go on with it."
        if self.joined.tournament:
            advice = "Type resume to go on." if self.joined.creator else "Wait for the organiser."
        return f"Paused by {isolate(self.paused_by)}. {advice}"

    def apply(self, info: RoomInfo, now: float) -> None:
        """Apply a `room` push, and log what it changes."""
        self.reseat(info.seats)
        if info.rated != self.rated and info.rated is not None:
            self.note(f"The game is now {rated_word(info.rated)}.", "strong")
        if self.starter and not info.starter and self.seated and self.open_seats:
            self.note("The room's creator has gone, so any player may type bots.")
        self.rated, self.starter, self.awaits_starter = info.rated, info.starter, False
        if info.paused_by != self.paused_by:
            left = self.seconds_left(now)
            self.deadline = None if left is None else now + left
            self.paused_by, self._clock_stopped_at = info.paused_by, now
            self.note(self.pause_line() or "The pause is over.", "strong")

    def set_seats(self, seats: list[SeatInfo]) -> None:
        self.seats = seats
        self.roster.names = [_shown(seat.name or "(open)") for seat in seats]
        self.roster.notes = {
            seat.seat: _note(seat)
            for seat in seats
            if seat.name and (seat.bot or seat.program or not seat.connected)
        }
        self.credit_entrants()

    def credit_entrants(self) -> None:
        """Name an ended game's seats after those for whom it counts, though bots finished it."""
        if not (self.over and self.table and self.table.points):
            return
        for seat, name, points in zip(self.seats, self.table.names, self.table.points, strict=True):
            has_left = seat.seat in self.over.winners and not points
            if name != seat.name and not has_left:
                self.roster.names[seat.seat] = _shown(name)
                self.roster.notes[seat.seat] = "a bot finished"

    def rejoin(self, joined: Joined) -> None:
        """Resume after a reconnection or a change of seat, keeping the log."""
        self.skip()
        self.had_seat |= self.playing and joined.seat is None
        self.joined, self.roster.me, self.rated = joined, joined.seat, joined.rated
        self.turn, self._catching_up = None, True
        self.watchers = Watchers(self.code, [], 0)
        self.set_seats(joined.seats)

    def kick_out(self) -> None:
        self.skip()
        self.kicked, self.turn, self.deadline, self.paused_by = True, None, None, None
        self.watchers = Watchers(self.code, [], 0)

    def reseat(self, seats: list[SeatInfo]) -> None:
        for old, new in zip(self.seats, seats, strict=True):
            name, is_own = isolate(new.name or old.name or ""), new.seat == self.roster.me
            if old.open and not new.open and not self.latest:
                self.note(f"{name}{', a bot,' if new.bot else ''} sits down.")
            elif new.open and not old.open and not self.latest:
                self.note(f"{name} gets up.")
            elif old.name == new.name and old.connected != new.connected and not is_own:
                gone = "asleep" if new.browser else "disconnected"
                self.note(f"{name} is {'connected again' if new.connected else gone}.")
            if new.held_for and new.held_for != old.held_for:
                self.note(f"Seat {new.seat + 1} is held for {isolate(new.held_for)}.")
        self.set_seats(seats)

    def set_watchers(self, watchers: Watchers, own_name: str) -> None:
        for name in watchers.names:
            if name != own_name and name not in self._watchers_told:
                self.note(f"{isolate(name)} is watching.", CHAT)
        self.watchers, self._watchers_told = watchers, watchers.names

    def note(self, text: str, style: str = "") -> None:
        self.log.add(text, style)
        self.echo(text)

    def note_notice(self, notice: Notice) -> None:
        own = _OWN_NOTICES.get(notice.kind) if notice.seat == self.roster.me else None
        self.note(own or notice.message, "strong")

    def follow(self, push: Push, now: float) -> None:
        catching_up, self._catching_up = self._catching_up, False
        events = self._unseen(push.events) if catching_up else push.events
        self.turn = push if isinstance(push, YourTurn) else None
        self.deadline, self._clock_stopped_at = None, now
        if isinstance(push, GameOver):
            self.over, self.paused_by = push, None
            self.latest = Scene(push.view) if push.view else None
        else:
            self.was_live = True
            known = {push.seat: push.private} if push.seat is not None and push.private else {}
            self.latest = Scene(push.view, push.to_move, known)
            if push.ms_left is not None:
                self.deadline = now + push.ms_left / 1000
        if self.latest:
            self._queued += self._scenes(events, self.latest)
        self.credit_entrants()
        if catching_up or not self._paced or (self.turn and self.deadline is not None):
            self.skip()
        self.advance(now)

    def advance(self, now: float) -> bool:
        """Show the next scene if it is due, and return whether one was shown."""
        if not self._queued or self.stopped or now < self._held_until:
            return False
        self._held_until = now + self._show_next().hold
        return True

    def skip(self) -> None:
        self._held_until = 0.0
        while self._queued and not self.stopped:
            self._show_next()

    def _unseen(self, history: Sequence[Event]) -> Sequence[Event]:
        if history[: len(self.events)] != self.events:  # as after a restore from a backup
            self.note("The server has another course of this game. Here it is.", "strong")
            self.board = BOARDS[self.joined.game](self.roster, self.joined.options)
            self.events = []
        return history[len(self.events) :]

    def _scenes(self, events: Sequence[Event], settled: Scene) -> Iterator[Scene]:
        """Record events and yield their scenes, naming whoever held each seat at the time."""
        roster, former = self.roster, self.joined.former or []
        names, me = roster.names, roster.me
        for until in sorted({old.until for old in former if old.until > len(self.events)}):
            count = until - len(self.events)
            part, events = events[:count], events[count:]
            held = {old.seat: _shown(old.name) for old in reversed(former) if old.until >= until}
            roster.names = [held.get(seat, name) for seat, name in enumerate(names)]
            roster.me = me if me is not None and roster.names[me] == names[me] else None
            self.events += part
            known = {} if roster.me is None else settled.known
            yield from self.board.scenes(part, Scene(settled.view, known=known))
        roster.names, roster.me = names, me
        self.events += events
        yield from self.board.scenes(events, settled)

    def _show_next(self) -> Scene:
        if self.scene is None:
            self.echo(self.board.goal(self._queued[0]))  # not for the log: the board shows it
        self.scene = self._queued.popleft()
        for sentence in self.scene.words:
            self.note(sentence)
        return self.scene


def is_asleep(seat: SeatInfo) -> bool:
    """Return whether a seat's browser is disconnected, which mostly means a locked phone."""
    return bool(seat.browser) and not seat.connected


def _note(seat: SeatInfo) -> str:
    if not seat.connected:
        return "asleep" if is_asleep(seat) else "away"
    return "bot" if seat.bot else "program"


def rated_word(rated: bool | None) -> str:
    """Return "rated" or "unrated", or nothing if the server did not say."""
    return {True: "rated", False: "unrated", None: ""}[rated]


def _shown(name: str) -> str:
    return f'"{isolate(name)}"' if fold(visible(name)) == "you" else isolate(name)
