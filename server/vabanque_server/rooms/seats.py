"""This module records who sits where in one room."""

import secrets
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import Factory, define, field

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate, listing
from vabanque_protocol.validation import between
from vabanque_protocol.wire.messages import SeatInfo

from ..clients.client import Client
from ..clients.names import seat_names
from ..clients.players import Player
from ..storage.schema import BOT_PREFIX, SavedHolder, SavedRoom, SavedSeat, Stint

_FORMER_KEPT = 40


class Hold(NamedTuple):
    """A hold reserves an open seat for one player."""

    id: str
    name: str


@define(eq=False)
class BotToken:
    """A bot token lets a house bot's connection take one seat, and nothing else."""

    room: str
    seat: int
    strategy: str
    address: str | None  # of whoever opened the room, and so pays for it
    is_ladder: bool = False
    secret: str = field(default=Factory(lambda: secrets.token_hex(16)), repr=False)
    client: Client | None = None


@define(eq=False)
class Seat:
    """A seat is held by a player or a house bot. If it has both, the bot stands in."""

    number: int
    player: Player | None = None
    bot: str | None = None
    freed: bool = False  # a bot holds it until someone joins
    hold: Hold | None = None
    starter: str | None = None  # who began the game in it; see `SavedSeat`
    pauses: int = 0  # by the seat, so that changing its player brings no more
    came: bool | None = None  # in a tournament: true once a player was here, and false if they left
    bot_is_counted: bool = False  # among the server's house bots
    token: BotToken | None = None  # of its house bot, while the game runs

    @property
    def is_empty(self) -> bool:
        return self.player is None and self.bot is None

    @property
    def is_open(self) -> bool:
        return self.is_empty or self.freed

    @property
    def is_program(self) -> bool:
        return bool(self.player and self.player.is_program)

    @property
    def in_browser(self) -> bool:
        return bool(self.player and self.player.in_browser)

    @property
    def has_stand_in(self) -> bool:
        """Whether a house bot plays a seat in which a player began the game."""
        return self.bot is not None and not (self.starter or "").startswith(BOT_PREFIX)

    def saved(self) -> SavedSeat:
        name, player = (self.player.name, self.player.id) if self.player else (None, None)
        heir, heir_name = self.hold or (None, None)
        marks = self.is_program or None, self.pauses or None, self.in_browser or None, self.came
        return SavedSeat(name, player, self.bot, self.freed, self.starter, heir, heir_name, *marks)

    @classmethod
    def restored(cls, number: int, saved: SavedSeat) -> "Seat":
        player = None
        if saved.player:
            player = Player(saved.player, saved.name or "?", is_program=bool(saved.program))
            player.in_browser = bool(saved.browser)
        hold = Hold(saved.held_for, saved.held_for_name or "?") if saved.held_for else None
        marks = saved.starter, saved.pauses or 0, saved.came
        return cls(number, player, saved.bot, saved.freed, hold, *marks)


class Seats(list[Seat]):
    """This list holds a room's seats by number, and who held them before."""

    def __init__(
        self,
        seats: Iterable[Seat],
        former: Iterable[SavedHolder] = (),
        stints: Iterable[Stint] = (),
    ) -> None:
        super().__init__(seats)
        self.former = list(former)
        self.stints = {stint.player: stint for stint in stints}

    @classmethod
    def empty(cls, count: int) -> "Seats":
        return cls(map(Seat, range(count)))

    @property
    def await_people(self) -> bool:
        """Whether a person has a seat to come back to, or may take a freed one."""
        return any(seat.player or seat.freed for seat in self)

    def of(self, player_id: str | None) -> Seat | None:
        for seat in self:
            if seat.player and seat.player.id == player_id:
                return seat
        return None

    def held_for(self, player_id: str) -> Seat | None:
        return next((seat for seat in self if seat.hold and seat.hold.id == player_id), None)

    def numbered(self, number: int) -> Seat:
        return self[between("seat", number, 0, len(self) - 1)]

    def pick(self, number: int | None, player: str | None) -> Seat:
        """Choose the seat for a joining player, or without one for a house bot.

        Raises `Refusal`.
        """
        wanted = None if number is None else self.numbered(number)
        free = [seat for seat in self if (seat.is_open if player else seat.is_empty)]
        held = {seat.hold: seat for seat in free if seat.hold}
        if player:
            own = [seat for hold, seat in held.items() if hold.id == player]
            free = own + [seat for seat in free if not seat.hold]
        else:
            free.sort(key=lambda seat: seat.hold is not None)
        if held and not free:
            names = listing((isolate(hold.name) for hold in held), "and")
            raise Refusal(Code.ROOM_FULL, f"What is open here is held for {names}. You can watch.")
        if not free:
            raise Refusal(Code.ROOM_FULL, "Every seat in this room is taken. You can watch it.")
        if wanted and wanted not in free:
            others = listing(seat.number for seat in free)
            raise Refusal(Code.SEAT_TAKEN, f"Seat {number} is taken. Choose seat {others}.")
        return wanted or free[0]

    def note_starters(self) -> None:
        for seat in self:
            if seat.starter is None:
                seat.starter = seat.player.id if seat.player else f"{BOT_PREFIX}{seat.bot}"

    def note_former(self, seat: Seat, until: int) -> None:
        """Record a seat's outgoing holder, so that a log can name who made each move."""
        if len(self.former) < _FORMER_KEPT:
            player = seat.player.id if seat.player else None
            # A new list, since the room as it was last saved shares the old one.
            self.former = [*self.former, SavedHolder(seat.number, self.name(seat), until, player)]

    def release_hold(self, player: str) -> None:
        for seat in self:
            if seat.hold and seat.hold.id == player:
                seat.hold = None

    def forget(self, player: str, without: SavedRoom) -> None:
        """Erase a player from the seats, copying from the room as saved without them."""
        self.former = without.former or []
        self.stints.pop(player, None)
        self.release_hold(player)
        for seat, saved in zip(self, without.seats, strict=True):
            seat.starter = saved.starter
            if seat.player and seat.player.id == player:
                seat.player = Seat.restored(seat.number, saved).player

    def name(self, seat: Seat) -> str:
        return self.names()[seat.number]

    def label(self, seat: Seat) -> str:
        """Return a seat's name, made safe for a sentence or the log."""
        return isolate(self.name(seat))

    def names(self) -> list[str]:
        return seat_names([(seat.player.name if seat.player else None, seat.bot) for seat in self])

    def labels(self) -> list[str]:
        return list(map(isolate, self.names()))

    def infos(self) -> list[SeatInfo]:
        return [
            SeatInfo(
                seat=seat.number,
                open=seat.is_open,
                connected=seat.player.client is not None if seat.player else bool(seat.bot),
                name=name or None,
                bot=seat.bot,
                stand_in=True if seat.player and seat.bot else None,
                held_for=seat.hold.name if seat.hold else None,
                program=seat.is_program or None,
                browser=seat.in_browser or None,
            )
            for seat, name in zip(self, self.names(), strict=True)
        ]

    def saved(self) -> list[SavedSeat]:
        return [seat.saved() for seat in self]

    @classmethod
    def restored(cls, saved: SavedRoom) -> "Seats":
        seats = (Seat.restored(number, seat) for number, seat in enumerate(saved.seats))
        stints = _stints_before_version_3(saved) if saved.stints is None else saved.stints
        return cls(seats, saved.former or (), stints)


def _stints_before_version_3(saved: SavedRoom) -> Iterator[Stint]:
    """Derive who was shown a game from who began it. Version 2 erased a starter who was put out."""
    for number, seat in enumerate(saved.seats):
        if seat.starter and not seat.starter.startswith(BOT_PREFIX):
            yield Stint(seat.starter, number, left=seat.starter != seat.player)
