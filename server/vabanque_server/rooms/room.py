"""One room: its seats, its game and its audience.

A request is checked first, and changes things after. A change in who is there ends in
`settle`, which derives the rest: the start, the pause, the house bots, the store and the alarm.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable

from vabanque_protocol import DEFAULT_STRATEGY
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games.base import Deals, Move
from vabanque_protocol.games.match import Match, Played
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import Joined, Notice, NoticeKind, Ok, RoomInfo, RoomStatus
from vabanque_protocol.wire.pushes import Pushes

from ..clients.client import Client
from ..clients.players import Player
from ..storage.schema import SavedRoom
from .config import RoomConfig
from .seats import Seat, Seats
from .services import RoomServices
from .subscribers import Subscriber, Subscribers
from .timeouts import Timeouts

log = logging.getLogger(__name__)

_NOTICES = {
    "left": "{name} has left. A house bot plays the seat to the end.",
    "stand_in": "{name} is away. A house bot stands in until they return.",
    "back": "{name} is back, and takes over from the house bot.",
    "freed": "{by} freed the seat of {name}.",
    "taken": "{name} takes over a freed seat.",
}


class Room:
    def __init__(
        self,
        code: str,
        terms: RoomConfig,
        seats: Seats,
        venue: RoomServices,
        changed: Callable[[Room], None],
    ) -> None:
        self.code = code
        self.terms = terms
        self.seats = seats
        self.match: Match | None = None
        self.ended = False
        self.audience = Subscribers(venue.outbox)
        self.patience = Timeouts(self, venue)
        self._venue = venue
        self._changed = changed
        self._saved: SavedRoom | None = None
        self._announced: RoomInfo | None = None

    @property
    def state(self) -> RoomStatus:
        if self.ended:
            return "ended"
        if self.match is None:
            return "waiting"
        return "paused" if self.patience.paused else "playing"

    @property
    def is_matchmaking(self) -> bool:
        return self.terms.creator is None and self.state == "waiting"

    @property
    def is_deserted(self) -> bool:
        """Nobody is here, and nobody has a seat to come back to."""
        return self.patience.paused and not any(seat.player or seat.freed for seat in self.seats)

    def info(self) -> RoomInfo:
        return self.terms.info(self.code, self.state, self.seats)

    def restore(self, saved: SavedRoom, moves: Iterable[Played], ended: bool) -> None:
        """Replays what the store holds, and touches nothing outside the room."""
        if saved.deals is not None:
            match = self._deal(saved.deals)
            for played in moves:
                self.audience.add_events(match.play(*played))
        self.ended = ended
        self.patience.paused_at = saved.paused_at
        self._saved = saved

    def admit(self, link: Client, seat: Seat | None, request_id: RequestId | None) -> None:
        """Lets a link in, to a seat that is open or its own or to watch, and catches it up."""
        news = self._seat(link, seat) if seat and not self.ended else None
        number = seat.number if seat else None
        if link not in self.audience.listeners and not seat and not self.ended and link.player:
            log.info("%s: %s watches", self.code, link.player.name)
        self.audience.listeners[link] = Subscriber(number)
        link.rooms[self.code] = self
        (game, players, options), turn_ms = self.terms.setup, self.terms.turn_ms
        joined = Joined(self.code, game.name, players, options, turn_ms, self.seats.infos(), number)
        self._venue.outbox.send(link, joined.encode(request_id))
        if self.ended:
            self._linger(link)
        else:
            self.patience.someone_came(link)
        if self.match or self.ended:
            self.audience.push(self._pushes(), only=link)
        if seat and news:
            self._notice(news, seat)
        if not self.settle() and not self.ended:
            self._venue.outbox.send(link, self.info().encode())

    def depart(self, link: Client) -> None:
        """The link is gone, but its player's seat stays theirs, except among strangers."""
        self.show_out(link)
        seat = self.seats.of(link.player)
        if seat and seat.player and not seat.player.link and self.is_matchmaking:
            seat.player = None
        self.settle()

    def show_out(self, link: Client) -> None:
        self.audience.listeners.pop(link, None)
        link.rooms.pop(self.code, None)
        if link.ended_room is self:
            link.ended_room = None

    def leave(self, link: Client) -> None:
        self.show_out(link)
        seat = self.seats.of(link.player)
        if seat and not self.ended:
            log.info("%s: %s left", self.code, self.seats.name(seat))
            if self.match:
                self._notice("left", seat)
            self.vacate(seat)
        self.settle()

    def add_bot(self, seat: Seat, strategy: str) -> None:
        seat.bot = strategy
        log.info("%s: a house bot (%s) joined at seat %d", self.code, strategy, seat.number)
        self._venue.house.expect_work()

    def free(self, seat: Seat, by: Player) -> None:
        """Its player, if connected, stays on as a watcher."""
        log.info("%s: %s freed seat %d", self.code, by.name, seat.number)
        self._notice("freed", seat, by.name)
        link = seat.player.link if seat.player else None
        self.vacate(seat)
        seat.freed = self.match is not None
        if link:
            self.admit(link, None, None)
        self.settle()

    def vacate(self, seat: Seat) -> None:
        seat.player = None
        seat.bot = (seat.bot or DEFAULT_STRATEGY) if self.match else None
        self.patience.seat_changed_hands(seat)

    def stand_in(self, seat: Seat) -> None:
        seat.bot = DEFAULT_STRATEGY
        self._notice("stand_in", seat)
        self.patience.seat_changed_hands(seat)

    def move(self, link: Client, step: int, move: Move, request_id: RequestId | None) -> None:
        listener, match = self.audience.listeners.get(link), self.match
        seat = listener.seat if listener else None
        if seat is None and not self.seats.of(link.player):
            raise Refusal(Code.NOT_SEATED, "You have no seat in this room. `join` it first.")
        if seat is None or match is None or self.ended:
            when = "is over" if self.ended else "has not begun. Wait for a `turn`"
            raise Refusal(Code.STALE_STEP, f"The game {when}.")
        if step != match.step:
            raise Refusal(
                Code.STALE_STEP,
                f"The game is at step {match.step}. A move repeats the `step` of its `turn`.",
            )
        self.audience.add_events(match.play(seat, move))
        if request_id is not None:
            self._venue.outbox.send(link, Ok().encode(request_id))
        self._moved(match)

    def time_out(self) -> None:
        match = self.match
        assert match
        seat = match.to_move[0]
        move = self._venue.rng.choice(match.game.legal(match.position, seat))
        self.audience.add_events(match.play(seat, move, timeout=True))
        self._moved(match)

    def end(self) -> None:
        """Finished if no move is left, else abandoned."""
        self.ended = True
        self.patience.stop()
        match = self.match
        self._venue.store.end_room(self.code, self._to_save(), match.moves if match else [])
        if match and not match.to_move:
            results = zip(self.seats.names(), match.game.scores(match.position), strict=True)
            log.info("%s: finished: %s", self.code, ", ".join(f"{n} {s}" for n, s in results))
        else:
            log.info("%s: abandoned", self.code)
        self.audience.push(self._pushes())
        self._venue.house.staff(self)
        for link in list(self.audience.listeners):
            self._linger(link)
        self.seats = Seats.restored(self.seats.saved())
        self._changed(self)

    def settle(self) -> bool:
        """Brings all that follows from who is here up to date. True if the room was announced."""
        if self.ended:
            self._changed(self)
            return False
        if self.is_matchmaking and not any(seat.player for seat in self.seats):
            self.seats = Seats(map(Seat, range(len(self.seats))))  # its last player's bots go too
        starts = self.match is None and not any(seat.is_empty for seat in self.seats)
        if starts:
            game, players, options = self.terms.setup
            self._deal(game.shuffle(players, options, self._venue.rng))
            log.info("%s: started %s: %s", self.code, game.name, ", ".join(self.seats.names()))
            self.patience.begin_turn()
        self.patience.review()
        self._venue.house.staff(self)
        if (saved := self._to_save()) != self._saved:
            self._saved = saved
            self._venue.store.save_room(self.code, saved)
            self._venue.outbox.wake()
        info, announced = self.info(), self._announced
        if info != announced:
            self._announced = info
            self.audience.tell(info)
        if starts:
            self.audience.push(self._pushes())
        self._changed(self)
        return info != announced

    def _seat(self, link: Client, seat: Seat) -> NoticeKind | None:
        """Gives the seat to the link's player, and says what kind of news that is."""
        if link.player is None:
            return None
        if seat.player is None:
            log.info("%s: %s joined at seat %d", self.code, link.player.name, seat.number)
        news: NoticeKind | None = None
        if seat.bot:
            news = "back" if seat.player else "taken"
        seat.player, seat.bot, seat.freed = link.player, None, False
        if news:
            self.patience.seat_changed_hands(seat)
        return news

    def _deal(self, deals: Deals) -> Match:
        self.match = Match(self.terms.setup, deals)
        self.audience.add_events(self.match.opening)
        return self.match

    def _moved(self, match: Match) -> None:
        if not match.to_move:
            self.end()
            return
        self._venue.store.add_move(self.code, match.moves[-1])
        self.patience.begin_turn()
        self.audience.push(self._pushes())

    def _pushes(self) -> Pushes:
        game = self.terms.setup.game.name
        return Pushes(self.code, game, self.match, self.ended, self.patience.ms_left())

    def _linger(self, link: Client) -> None:
        """A link keeps its last ended room, for chat and a rematch, and lets go of any other."""
        earlier, link.ended_room = link.ended_room, self
        if earlier and earlier is not self:
            earlier.depart(link)

    def _notice(self, kind: NoticeKind, seat: Seat, by: str = "") -> None:
        message = _NOTICES[kind].format(name=self.seats.name(seat), by=by)
        self.audience.tell(Notice(self.code, kind, seat.number, message))

    def _to_save(self) -> SavedRoom:
        deals = self.match.deals if self.match else None
        return self.terms.saved(self.seats, deals, self.patience.paused_at)
