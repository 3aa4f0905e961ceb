"""One room: its seats, its game and its subscribers.

A request is checked first, and changes things after. A change in who is there ends in
`settle`, which derives the rest: the start, the pause, the house bots, the store and the alarm.
"""

import logging
import math
from typing import Protocol

import attrs

from vabanque_protocol import DEFAULT_STRATEGY, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games.base import Move
from vabanque_protocol.games.match import Match
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import (
    Error,
    FormerHolder,
    Joined,
    NoticeKind,
    Ok,
    RoomInfo,
    RoomStatus,
)
from vabanque_protocol.wire.pushes import Pushes

from ..clients.client import Client
from ..clients.players import Player
from ..clock import Alarm
from ..log import report_bug
from ..storage.schema import SavedRoom
from ..storage.store import StoredGame
from .access import Access
from .announcer import Announcer
from .bot_seats import update_house_bots
from .config import RoomConfig
from .game import RoomGame
from .seats import Hold, Seat, Seats
from .services import RoomServices
from .subscribers import Subscribers
from .timeouts import Facts, Timeouts

log = logging.getLogger(__name__)


class Observer(Protocol):
    """Whoever holds the rooms, and must hear of what concerns more than one."""

    def room_changed(self, room: "Room", info: RoomInfo) -> None: ...
    def room_ended(self, room: "Room") -> None: ...
    def ended_room_changed(self, room: "Room") -> None: ...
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
        self.game: RoomGame | None = None  # from the start until the end is stored
        self.ended = False
        self._is_archived = False
        self.subscribers = Subscribers(services.outbox, services.watchers)
        self.timeouts = Timeouts(
            config.turn_ms, services.clock, services.calendar, services.settings
        )
        self.access = Access()
        self.holds_for_rematch = False
        self._services = services
        self._observer = observer
        self._saved: SavedRoom | None = None
        self.announcer = Announcer(code, self.subscribers, services.outbox, services.room_pushes)
        self._alarm: Alarm | None = None
        self._excused_step: int | None = None

    @property
    def match(self) -> Match | None:
        return self.game.match if self.game else None

    @property
    def was_played(self) -> bool:
        return self._is_archived or bool(self.game and self.game.match.moves)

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
        to_move = self.game.match.to_move if self.game else ()
        return self.seats[to_move[0]] if to_move else None

    def info(self) -> RoomInfo:
        return self.config.info(self.code, self.state, self.seats)

    def belongs_to(self, player: str | None) -> bool:
        return self.config.creator == player or self.seats.of(player) is not None

    def restore_people(self, saved: SavedRoom) -> None:
        self.access = Access(saved.kicked or ())
        self.holds_for_rematch = saved.rematch_of is not None and saved.deals is None

    def restore(self, stored: StoredGame) -> None:
        """Replays an unfinished room, and touches nothing outside it. Raises `Refusal`."""
        saved, moves = stored
        if saved.deals is not None:
            self.game = RoomGame(self.code, self.config.setup, saved.deals, moves)
            self.seats.note_starters()
        self.timeouts.restore_pause(saved.paused_at)
        self._saved = saved

    def leave_to_archive(self) -> None:
        """For a room whose end is stored: it keeps its seats and subscribers, but not its game."""
        self.ended = self._is_archived = True
        self.game = self._saved = None

    def prepare_game(self, client: Client) -> None:
        """Raises `Postponed` while an ended room's game is replayed, so check the request first."""
        if self._is_archived:
            self._services.archive.prepare(self.code, client)

    def find_game(self) -> RoomGame | None:
        """None before the start. Raises `Refusal`."""
        return self._services.archive.game(self.code) if self._is_archived else self.game

    def admit(
        self, client: Client, player: Player | None, seat: Seat | None, request_id: RequestId | None
    ) -> None:
        """Lets a client in, to a seat that is open or its own or to watch, and catches it up.

        A house bot comes without a player.
        """
        shown = self.find_game()
        news = None
        if player and not self.ended:
            if seat:
                news = self._seat(player, seat)
            elif client not in self.subscribers.clients:
                log.info("%s: %s watches", self.code, isolate(player.name))
        number = seat.number if seat else None
        self.subscribers.add(client, number, player.name if player else "")
        client.rooms.add(self.code)
        (game, players, options), turn_ms = self.config.setup, self.config.turn_ms
        joined = Joined(
            *(self.code, game.name, players, options, turn_ms, self.seats.infos(), number),
            creator=True if player and player.id == self.config.creator else None,
            former=[FormerHolder(old.seat, old.name, old.until) for old in self.seats.former]
            or None,
        )
        self._services.outbox.send(client, joined.encode(request_id))
        if self.ended:
            self._observer.client_saw_end(client, self.code)
        elif player is None:
            self._excuse_house_bot(seat)
        elif self.timeouts.paused:
            self._begin_turn()
        if shown or self.ended:
            self._push(shown, only=client)
        if seat and news:
            self._notice(news, seat)
        self.settle(newcomer=client)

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
        seat.bot, seat.hold = strategy, None
        log.info("%s: a house bot (%s) joined at seat %d", self.code, strategy, seat.number)
        self._services.house_bots.expect_work()

    def free(self, seat: Seat, by: str, hold: Hold | None = None) -> None:
        """Its player, if connected, stays on as a watcher."""
        player = seat.player
        if not seat.is_open:
            self._open_seat(seat, by)
        seat.hold = hold
        if player and player.client:
            self.admit(player.client, player, None, None)
        self.settle()

    def kick(self, identity: str, player: Player | None, by: str) -> None:
        self.access.kick(identity)
        self.seats.release_hold(identity)
        if player and player.client in self.subscribers.clients:
            news = Error(Code.KICKED, f"{isolate(by)} has kicked you out of this room.", self.code)
            self._services.outbox.send(player.client, news.encode())
        if player:
            self.remove(player, by)
        self.settle()

    def remove(self, player: Player, by: str) -> None:
        if player.client:
            self._unsubscribe(player.client)
        if not self.ended and (seat := self.seats.of(player.id)):
            seat.spare_rating()
            self._open_seat(seat, by)
        self.settle()

    def forget(self, identity: str, name: str) -> None:
        """For someone who has no seat here, unless the room has ended."""
        saved = self._to_save().without(identity, name)
        self.seats.forget(identity, saved)
        self.config = attrs.evolve(self.config, creator=saved.creator)
        self.access.kicked = tuple(saved.kicked or ())
        self.settle()

    def move(self, client: Client, step: int, move: Move, request_id: RequestId | None) -> None:
        subscriber, game = self.subscribers.clients.get(client), self.game
        seat = subscriber.seat if subscriber else None
        if seat is None and not self.seats.of(client.player_id):
            raise Refusal(Code.NOT_SEATED, "You have no seat in this room. `join` it first.")
        if seat is None or game is None or self.ended:
            when = "is over" if self.ended else "has not begun. Wait for a `turn`"
            raise Refusal(Code.STALE_STEP, f"The game {when}.")
        if step != game.match.step:
            raise Refusal(
                Code.STALE_STEP,
                f"The game is at step {game.match.step}. A move repeats the `step` of its `turn`.",
            )
        game.play(seat, move)
        if request_id is not None:
            self._services.outbox.send(client, Ok().encode(request_id))
        self._moved(game)

    def end(self) -> None:
        """Finished if no move is left, else abandoned."""
        self.ended = True
        self._services.clock.cancel(self._alarm)
        match, saved = self.match, self._to_save()
        if match and match.moves:
            self._services.store.end_room(self.code, saved, match.moves)
            self._services.results.record(self.code, saved, match.outcome)
            self._services.outbox.once_stored(self.leave_to_archive)
        else:
            self._services.store.delete_room(self.code)
        if match and not match.to_move:
            results = zip(self.seats.labels(), match.outcome.scores, strict=True)
            log.info("%s: finished: %s", self.code, ", ".join(f"{n} {s}" for n, s in results))
        else:
            log.info("%s: abandoned", self.code)
        self._push(self.game)
        self._update_house_bots()
        for client in list(self.subscribers.clients):
            self._observer.client_saw_end(client, self.code)
        self.seats = Seats.restored(saved)  # copies, which keep no player in memory
        self._observer.room_ended(self)

    def settle(self, newcomer: Client | None = None) -> None:
        """Brings all that follows from who is here up to date."""
        if self.ended:
            self._observer.ended_room_changed(self)
            return
        if self.is_matchmaking and not any(seat.player for seat in self.seats):
            for seat in self.seats:  # its last player's bots go too
                seat.bot = None
        starts = self.match is None and not any(seat.is_empty for seat in self.seats)
        if starts:
            self._start()
        facts = self._facts()
        self.timeouts.note_presence(facts, self.subscribers.has_people)
        self._update_house_bots()
        self._ring_within(self.timeouts.until_next(facts))
        if (saved := self._to_save()) != self._saved:
            self._saved = saved
            self._services.store.save_room(self.code, saved)
            self._services.outbox.wake()
        info = self.info()
        self.announcer.announce(info, starts, newcomer)
        if self.announcer.is_behind:
            self._ring_within(1 / limits.ROOM_PUSHES.per_second)
        if starts:
            self._push(self.game)
        self._observer.room_changed(self, info)

    def _start(self) -> None:
        game, players, options = self.config.setup
        deals = game.shuffle(players, options, self._services.rng)
        self.game = RoomGame(self.code, self.config.setup, deals)
        self.holds_for_rematch = False
        self.seats.note_starters()
        log.info("%s: started %s: %s", self.code, game.name, ", ".join(self.seats.labels()))
        self._begin_turn()

    def _unsubscribe(self, client: Client) -> None:
        self.subscribers.remove(client)
        client.rooms.discard(self.code)
        if client.ended_room == self.code:
            client.ended_room = None

    def _seat(self, player: Player, seat: Seat) -> NoticeKind | None:
        """Gives the player the seat, and says what kind of news that is."""
        if seat.player is None:
            log.info("%s: %s joined at seat %d", self.code, isolate(player.name), seat.number)
        news: NoticeKind | None = None
        if seat.bot:
            news = "back" if seat.player else "taken"
            self._seat_changed_hands(seat)
        if news == "taken":
            self._note_former(seat)
        seat.player, seat.bot, seat.freed = player, None, False
        self.seats.release_hold(player.id)
        return news

    def _open_seat(self, seat: Seat, by: str) -> None:
        log.info("%s: %s freed seat %d", self.code, isolate(by), seat.number)
        self._notice("freed", seat, by)
        self._vacate(seat)
        seat.freed = self.match is not None

    def _note_former(self, seat: Seat) -> None:
        if self.game:
            self.seats.note_former(seat, self.game.pushes.event_count)

    def _vacate(self, seat: Seat) -> None:
        self._note_former(seat)
        seat.player = None
        seat.bot = (seat.bot or DEFAULT_STRATEGY) if self.match else None
        self._seat_changed_hands(seat)

    def _stand_in(self, seat: Seat) -> None:
        seat.bot = DEFAULT_STRATEGY
        self._notice("stand_in", seat)
        self._seat_changed_hands(seat)

    def _update_house_bots(self) -> None:
        house_bots, address = self._services.house_bots, self.config.address
        for client in update_house_bots(house_bots, self.code, self.seats, self.state, address):
            self._unsubscribe(client)

    def _moved(self, game: RoomGame) -> None:
        if not game.match.to_move:
            self.end()
            return
        self._services.store.add_move(self.code, game.match.moves[-1])
        self._begin_turn()
        self._push(game)

    def _begin_turn(self) -> None:
        mover = self.mover
        if self.config.turn_ms or (mover and mover.bot):
            self.timeouts.reset_turn()
            self._services.outbox.once_stored(self._start_clock)
        else:  # nothing is due for minutes, so the wait for the commit does not matter
            self.timeouts.start_turn()
            self._services.outbox.wake()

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
            self._alarm = clock.set(when, self._ring, self.config.address)

    def _ring(self) -> None:
        self._alarm = None
        if self.ended:  # while this waited for its turn
            return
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
        if self.timeouts.until_holds_end(facts) <= 0:
            self.holds_for_rematch = False
            for seat in self.seats:
                seat.hold = None
        for seat in self.timeouts.missed_seats(facts):
            if self.match:
                self._stand_in(seat)
            else:
                self._vacate(seat)
        if self.game and self.timeouts.until_late(facts.mover) <= 0:
            self._move_for_late_player(self.game)
        self.settle()

    def _move_for_late_player(self, game: RoomGame) -> None:
        match = game.match
        seat = match.to_move[0]
        move = self._services.rng.choice(match.game.legal(match.position, seat))
        game.play(seat, move, timeout=True)
        self._moved(game)

    def _facts(self) -> Facts:
        return Facts(self.seats, self.mover, self.is_matchmaking, self.holds_for_rematch)

    def _push(self, game: RoomGame | None, only: Client | None = None) -> None:
        pushes = game.pushes if game else Pushes(self.code, self.config.setup.game.name, None)
        self.subscribers.push(pushes, self.ended, self.timeouts.ms_left(), only)

    def _notice(self, kind: NoticeKind, seat: Seat, by: str = "") -> None:
        self.announcer.notice(kind, seat.number, self.seats.name(seat), by)

    def _to_save(self) -> SavedRoom:
        deals = self.match.deals if self.match else None
        saved = self.config.saved(self.seats, deals, self.timeouts.paused_at)
        return attrs.evolve(
            saved, kicked=[*self.access.kicked] or None, former=self.seats.former or None
        )
