"""Who sits where in one room."""

from attrs import define

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate, listing
from vabanque_protocol.validation import between
from vabanque_protocol.wire.messages import SeatInfo

from ..clients.names import BOT_NAMES, alike, marked_as_bot
from ..clients.players import Player
from ..storage.schema import SavedSeat
from .house_bots import BotToken


@define(eq=False)
class Seat:
    """Owns who holds one seat. With both a `player` and a `bot`, the bot stands in."""

    number: int
    player: Player | None = None
    bot: str | None = None
    freed: bool = False  # a bot holds it until someone joins
    bot_is_counted: bool = False  # among the server's house bots
    token: BotToken | None = None  # of its house bot, while the game runs

    @property
    def is_empty(self) -> bool:
        return self.player is None and self.bot is None

    @property
    def is_open(self) -> bool:
        return self.is_empty or self.freed


class Seats(list[Seat]):
    """Owns the seats of one room, by number."""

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

    def numbered(self, number: int) -> Seat:
        return self[between("seat", number, 0, len(self) - 1)]

    def pick(self, number: int | None, for_bot: bool = False) -> Seat:
        """The seat that someone who joins gets. Raises `Refusal`."""
        wanted = None if number is None else self.numbered(number)
        free = [seat for seat in self if (seat.is_empty if for_bot else seat.is_open)]
        if not free:
            raise Refusal(Code.ROOM_FULL, "Every seat in this room is taken. You can watch it.")
        if wanted and wanted not in free:
            others = listing(seat.number for seat in free)
            raise Refusal(Code.SEAT_TAKEN, f"Seat {number} is taken. Choose seat {others}.")
        return wanted or free[0]

    def name(self, seat: Seat) -> str:
        if seat.player or not seat.bot:
            return seat.player.name if seat.player else ""
        name = BOT_NAMES[seat.number % len(BOT_NAMES)]
        taken = any(other.player and alike(other.player.name, name) for other in self)
        return marked_as_bot(name) if taken else name

    def label(self, seat: Seat) -> str:
        """The name as it goes into a sentence or the log."""
        return isolate(self.name(seat))

    def names(self) -> list[str]:
        return [self.name(seat) for seat in self]

    def labels(self) -> list[str]:
        return [self.label(seat) for seat in self]

    def infos(self) -> list[SeatInfo]:
        return [
            SeatInfo(
                seat=seat.number,
                open=seat.is_open,
                connected=seat.player.client is not None if seat.player else bool(seat.bot),
                name=self.name(seat) or None,
                bot=seat.bot,
                stand_in=True if seat.player and seat.bot else None,
            )
            for seat in self
        ]

    def saved(self) -> list[SavedSeat]:
        return [
            SavedSeat(seat.player.name, seat.player.id, seat.bot)
            if seat.player
            else SavedSeat(bot=seat.bot, freed=seat.freed)
            for seat in self
        ]

    @classmethod
    def restored(cls, saved: list[SavedSeat]) -> "Seats":
        return cls(
            Seat(number, Player(s.player, s.name or "?") if s.player else None, s.bot, s.freed)
            for number, s in enumerate(saved)
        )
