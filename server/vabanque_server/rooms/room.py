"""One room: its seats, its game and its subscribers.

A request is checked first, and changes things after. A change in who is there ends in
`settle`, which derives the rest: the start, the pause, the house bots, the store and the alarm.
"""

import logging
import math
from collections.abc import Iterable
from typing import Protocol

from vabanque_protocol import DEFAULT_STRATEGY
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games.base import Deals, Move
from vabanque_protocol.games.match import Match, Played
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import Joined, Notice, NoticeKind, Ok, RoomInfo, RoomStatus
from vabanque_protocol.wire.pushes import Pushes

from ..clients.client import Client
from ..clients.players import Player
from ..clock import Alarm
from ..log import report_bug
from ..storage.schema import SavedRoom
from .config import RoomConfig
from .seats import Seat, Seats
from .services import RoomServices
from .subscribers import Subscriber, Subscribers
from .timeouts import Facts, Timeouts

log = logging.getLogger(__name__)

_NOTICES: dict[NoticeKind, str] = {
    "left": "{name} has left. A house bot plays the seat to the end.",
    "stand_in": "{name} is away. A house bot stands in until they return.",
    "back": "{name} is back, and takes over from the house bot.",
    "freed": "{by} freed the seat of {name}.",
    "taken": "{name} takes over a freed seat.",
}


class Observer(Protocol):
    """Whoever holds the rooms, and must hear of what concerns more than one."""

    def room_changed(self, room: "Room") -> None: ...
    def client_saw_end(self, client: Client, code: str) -> None: ...


class Room:
    """Owns its seats, its match, its subscribers and its alarm. It changes no other room."""

    def __init__(
        self,
        code: str,
        config: RoomConfig,
        seats: Seats,
        services: RoomServices,
        observer: Observer,
    ) -> None:
        self.code = code
        self.config = config
        self.seats = seats
        self.match: Match | None = None
        self.ended = False
        self.subscribers = Subscribers(services.outbox)
        self.timeouts = Timeouts(services.clock, config.turn_ms, services.settings.stand_in_after)
        self._services = services
        self._observer = observer
        self._saved: SavedRoom | None = None
        self._announced: RoomInfo | None = None
        self._alarm: Alarm | None = None
        self._excused_step: int | None = None

    @property
    def state(self) -> RoomStatus:
        if self.ended:
            return "ended"
        if self.match is None:
            return "waiting"
        return "paused" if self.timeouts.paused else "playing"

    @property
    def is_matchmaking(self) -> bool:
        return self.config.creator is None and self.state == "waiting"

    @property
    def is_deserted(self) -> bool:
        """Nobody is here, and nobody has a seat to come back to."""
        return self.timeouts.paused and not self.seats.await_people

    @property
    def mover(self) -> Seat | None:
        match = self.match
        return self.seats[match.to_move[0]] if match and match.to_move else None

    def info(self) -> RoomInfo:
        return self.config.info(self.code, self.state, self.seats)

    def restore(self, saved: SavedRoom, moves: Iterable[Played], ended: bool) -> None:
        """Replays what the store holds, and touches nothing outside the room."""
        if saved.deals is not None:
            match = self._deal(saved.deals)
            for played in moves:
                self.subscribers.add_events(match.play(*played))
        self.ended = ended
        self.timeouts.paused_at = saved.paused_at
        self._saved = saved

    def admit(
        self, client: Client, player: Player | None, seat: Seat | None, request_id: RequestId | None
    ) -> None:
        """Lets a client in, to a seat that is open or its own or to watch, and catches it up.

        A house bot comes without a player.
        """
        news = None
        if player and not self.ended:
            if seat:
                news = self._seat(player, seat)
            elif client not in self.subscribers.clients:
                log.info("%s: %s watches", self.code, isolate(player.name))
        number = seat.number if seat else None
        self.subscribers.clients[client] = Subscriber(number)
        client.rooms.add(self.code)
        (game, players, options), turn_ms = self.config.setup, self.config.turn_ms
        joined = Joined(self.code, game.name, players, options, turn_ms, self.seats.infos(), number)
        self._services.outbox.send(client, joined.encode(request_id))
        if self.ended:
            self._observer.client_saw_end(client, self.code)
        elif player is None:
            self._excuse_house_bot(seat)
        elif self.timeouts.paused:
            self._begin_turn()
        if self.match or self.ended:
            self.subscribers.push(self._pushes(), only=client)
        if seat and news:
            self._notice(news, seat)
        if not self.settle() and not self.ended:
            self._services.outbox.send(client, self.info().encode())

    def depart(self, client: Client) -> None:
        """The client is gone, but its player's seat stays theirs, except among strangers."""
        self._unsubscribe(client)
        seat = self.seats.of(client.player_id)
        if seat and seat.player and not seat.player.client and self.is_matchmaking:
            seat.player = None
        self.settle()

    def leave(self, client: Client) -> None:
        self._unsubscribe(client)
        seat = self.seats.of(client.player_id)
        if seat and not self.ended:
            log.info("%s: %s left", self.code, self.seats.label(seat))
            if self.match:
                self._notice("left", seat)
            self._vacate(seat)
        self.settle()

    def add_bot(self, seat: Seat, strategy: str) -> None:
        seat.bot = strategy
        log.info("%s: a house bot (%s) joined at seat %d", self.code, strategy, seat.number)
        self._services.house_bots.expect_work()

    def free(self, seat: Seat, by: Player) -> None:
        """Its player, if connected, stays on as a watcher."""
        log.info("%s: %s freed seat %d", self.code, isolate(by.name), seat.number)
        self._notice("freed", seat, by.name)
        player = seat.player
        self._vacate(seat)
        seat.freed = self.match is not None
        if player and player.client:
            self.admit(player.client, player, None, None)
        self.settle()

    def move(self, client: Client, step: int, move: Move, request_id: RequestId | None) -> None:
        subscriber, match = self.subscribers.clients.get(client), self.match
        seat = subscriber.seat if subscriber else None
        if seat is None and not self.seats.of(client.player_id):
            raise Refusal(Code.NOT_SEATED, "You have no seat in this room. `join` it first.")
        if seat is None or match is None or self.ended:
            when = "is over" if self.ended else "has not begun. Wait for a `turn`"
            raise Refusal(Code.STALE_STEP, f"The game {when}.")
        if step != match.step:
            raise Refusal(
                Code.STALE_STEP,
                f"The game is at step {match.step}. A move repeats the `step` of its `turn`.",
            )
        self.subscribers.add_events(match.play(seat, move))
        if request_id is not None:
            self._services.outbox.send(client, Ok().encode(request_id))
        self._moved(match)

    def end(self) -> None:
        """Finished if no move is left, else abandoned."""
        self.ended = True
        self._services.clock.cancel(self._alarm)
        match = self.match
        self._services.store.end_room(self.code, self._to_save(), match.moves if match else [])
        if match and not match.to_move:
            results = zip(self.seats.labels(), match.outcome.scores, strict=True)
            log.info("%s: finished: %s", self.code, ", ".join(f"{n} {s}" for n, s in results))
        else:
            log.info("%s: abandoned", self.code)
        self.subscribers.push(self._pushes())
        self._update_house_bots()
        for client in list(self.subscribers.clients):
            self._observer.client_saw_end(client, self.code)
        self.seats = Seats.restored(self.seats.saved())  # copies, which keep no player in memory
        self._observer.room_changed(self)

    def settle(self) -> bool:
        """Brings all that follows from who is here up to date. True if the room was announced."""
        if self.ended:
            self._observer.room_changed(self)
            return False
        if self.is_matchmaking and not any(seat.player for seat in self.seats):
            self.seats = Seats.empty(len(self.seats))  # its last player's bots go too
        starts = self.match is None and not any(seat.is_empty for seat in self.seats)
        if starts:
            game, players, options = self.config.setup
            self._deal(game.shuffle(players, options, self._services.rng))
            log.info("%s: started %s: %s", self.code, game.name, ", ".join(self.seats.labels()))
            self._begin_turn()
        facts = self._facts()
        self.timeouts.note_presence(facts, self.subscribers.has_people)
        self._update_house_bots()
        self._ring_within(self.timeouts.until_next(facts))
        if (saved := self._to_save()) != self._saved:
            self._saved = saved
            self._services.store.save_room(self.code, saved)
            self._services.outbox.wake()
        info, announced = self.info(), self._announced
        if info != announced:
            self._announced = info
            self.subscribers.tell(info)
        if starts:
            self.subscribers.push(self._pushes())
        self._observer.room_changed(self)
        return info != announced

    def _unsubscribe(self, client: Client) -> None:
        self.subscribers.clients.pop(client, None)
        client.rooms.discard(self.code)
        if client.ended_room == self.code:
            client.ended_room = None

    def _seat(self, player: Player, seat: Seat) -> NoticeKind | None:
        """Gives the player the seat, and says what kind of news that is."""
        if seat.player is None:
            log.info("%s: %s joined at seat %d", self.code, self.seats.label(seat), seat.number)
        news: NoticeKind | None = None
        if seat.bot:
            news = "back" if seat.player else "taken"
            self._seat_changed_hands(seat)
        seat.player, seat.bot, seat.freed = player, None, False
        return news

    def _vacate(self, seat: Seat) -> None:
        seat.player = None
        seat.bot = (seat.bot or DEFAULT_STRATEGY) if self.match else None
        self._seat_changed_hands(seat)

    def _stand_in(self, seat: Seat) -> None:
        seat.bot = DEFAULT_STRATEGY
        self._notice("stand_in", seat)
        self._seat_changed_hands(seat)

    def _update_house_bots(self) -> None:
        """House bots are connected exactly while they have a seat in a game that is running."""
        house_bots, playing = self._services.house_bots, self.state == "playing"
        for seat in self.seats:
            strategy = seat.bot if playing else None
            if strategy and not seat.token:
                seat.token = house_bots.grant(self.code, seat.number, strategy)
            elif seat.token and not strategy:
                if seat.token.client:
                    self._unsubscribe(seat.token.client)
                house_bots.revoke(seat.token)
                seat.token = None

    def _deal(self, deals: Deals) -> Match:
        self.match = Match(self.config.setup, deals)
        self.subscribers.add_events(self.match.opening)
        return self.match

    def _moved(self, match: Match) -> None:
        if not match.to_move:
            self.end()
            return
        self._services.store.add_move(self.code, match.moves[-1])
        self._begin_turn()
        self.subscribers.push(self._pushes())

    def _begin_turn(self) -> None:
        self.timeouts.reset_turn()
        self._services.outbox.once_stored(self._start_clock)

    def _start_clock(self) -> None:
        self.timeouts.start_turn()
        self._ring_within(self.timeouts.until_late(self.mover))

    def _seat_changed_hands(self, seat: Seat) -> None:
        if seat is self.mover:
            self._begin_turn()

    def _excuse_house_bot(self, seat: Seat | None) -> None:
        """Its clock starts when it arrives: once a turn, or a dying process would stall play."""
        if self.match and seat is self.mover and self.match.step != self._excused_step:
            self._excused_step = self.match.step
            self._begin_turn()

    def _ring_within(self, wait: float) -> None:
        """An early alarm does no harm, so one that is set is never put off."""
        if self.ended or wait == math.inf:
            return
        clock = self._services.clock
        when = clock.now() + max(wait, 0.001)
        if self._alarm is None or when < self._alarm.when:
            clock.cancel(self._alarm)
            self._alarm = clock.set(when, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        try:
            self._do_what_is_due()
        except Exception as error:
            report_bug(error, f"room {self.code}")
            if not self.ended:
                self.end()

    def _do_what_is_due(self) -> None:
        facts = self._facts()
        if self.timeouts.has_expired(facts):
            self.end()
            return
        for seat in self.timeouts.missed_seats(facts):
            if self.match:
                self._stand_in(seat)
            else:
                self._vacate(seat)
        if self.match and self.timeouts.until_late(facts.mover) <= 0:
            self._move_for_late_player(self.match)
        self.settle()

    def _move_for_late_player(self, match: Match) -> None:
        seat = match.to_move[0]
        move = self._services.rng.choice(match.game.legal(match.position, seat))
        self.subscribers.add_events(match.play(seat, move, timeout=True))
        self._moved(match)

    def _facts(self) -> Facts:
        return Facts(self.seats, self.mover, self.is_matchmaking)

    def _pushes(self) -> Pushes:
        game = self.config.setup.game.name
        return Pushes(self.code, game, self.match, self.ended, self.timeouts.ms_left())

    def _notice(self, kind: NoticeKind, seat: Seat, by: str = "") -> None:
        message = _NOTICES[kind].format(name=self.seats.label(seat), by=isolate(by))
        self.subscribers.tell(Notice(self.code, kind, seat.number, message))

    def _to_save(self) -> SavedRoom:
        deals = self.match.deals if self.match else None
        return self.config.saved(self.seats, deals, self.timeouts.paused_at)
