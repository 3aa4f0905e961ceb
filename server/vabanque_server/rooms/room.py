"""This module runs one room, from its opening to its end.

A request is checked first, and changes things after. Every change in who is there ends in `settle`,
which derives the rest: the start, the pause, the house bots, the store and the alarm.
"""

import logging
from typing import Protocol

import attrs

from vabanque_protocol import DEFAULT_STRATEGY, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games.base import Move
from vabanque_protocol.games.match import Match
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire.messages import Error, Notice, Ok, RoomInfo, RoomStatus

from ..clients.client import Client
from ..clients.players import Player
from ..log import report_bug
from ..storage.schema import SavedRoom
from ..storage.store import StoredGame
from .access import Access
from .config import RoomConfig
from .pausing import Pausing
from .seating import Seating
from .seats import Hold, Seat, Seats
from .services import RoomServices
from .subscribers import Announcer, Subscribers
from .timeouts import Situation, Timeouts
from .turns import RoomGame, Turns

log = logging.getLogger(__name__)


class RoomListener(Protocol):
    """A listener is told of a room's changes, to keep its indexes. The lobby is one."""

    def room_changed(self, room: "Room", info: RoomInfo) -> None: ...
    def room_ended(self, room: "Room", is_void: bool) -> None: ...
    def ended_room_changed(self, room: "Room") -> None: ...
    def client_saw_end(self, client: Client, code: str) -> None: ...


class Room:
    """A room is the place of one game, with its seats, subscribers and turns."""

    def __init__(
        self,
        code: str,
        config: RoomConfig,
        seats: Seats,
        services: RoomServices,
        listener: RoomListener,
    ) -> None:
        self.code = code
        self.config = config
        self.seats = seats
        self.ended = False
        self.access = Access()
        self.holds_for_rematch = False
        self.is_attended = False  # a player follows its tournament, which keeps it running
        self.subscribers = Subscribers(services.outbox, services.watchers)
        self.announcer = Announcer(code, self.subscribers, services.outbox, services.room_pushes)
        store, clock, outbox = services.store, services.clock, services.outbox
        self.timeouts = Timeouts(config.turn_ms, clock, services.calendar, services.settings)
        self.turns = Turns(
            code,
            config,
            seats,
            self.subscribers,
            self.timeouts,
            store,
            clock,
            outbox,
            self._on_alarm,
        )
        self._seating = Seating(code, seats, self.turns, self.announcer)
        self._pausing = Pausing(seats, self.timeouts, self.turns, self.announcer)
        self._services = services
        self._listener = listener
        self._is_archived = False
        self._saved: SavedRoom | None = None

    @property
    def match(self) -> Match | None:
        return self.turns.game.match if self.turns.game else None

    @property
    def creator(self) -> Player | None:
        return self._services.players.find(self.config.creator)

    @property
    def is_kept(self) -> bool:
        """Whether the game is stored at its end: a move was made, or it counts for a member."""
        return self._is_archived or bool(self.match and (self.match.moves or self.seats.stints))

    @property
    def state(self) -> RoomStatus:
        if self.ended:
            return "ended"
        if self.match is None:
            return "waiting"
        return "paused" if self.timeouts.is_idle else "playing"

    @property
    def is_matchmaking(self) -> bool:
        return self.config.creator is None and self.state == "waiting"

    @property
    def is_deserted(self) -> bool:
        """Whether nobody is here, and nobody has a seat to come back to."""
        return self.timeouts.is_idle and not self.seats.await_people and not self.config.tournament

    def info(self) -> RoomInfo:
        paused_by = None if self.ended else self._pausing.asked_by(self.creator)
        info = self.config.info(self.code, self.state, self.seats, paused_by)
        if info.creator_starts and info.state == "waiting":
            return attrs.evolve(info, starter=self._name_here(self.config.creator))
        return info

    def _name_here(self, player: str | None) -> str | None:
        if seat := self.seats.of(player):
            return self.seats.name(seat)
        watchers = self.subscribers.watcher_names.items()
        return next((name for client, name in watchers if client.player_id == player), None)

    def has_place(self, player: Player) -> bool:
        return player.client in self.subscribers.clients or self.seats.of(player.id) is not None

    def stalled_by(self, seat: Seat) -> float:
        """Return how many seconds a seat has kept the table waiting."""
        return self.timeouts.waited() if seat is self.turns.mover else 0

    def is_overdue(self, seat: Seat) -> bool:
        away = 0 if seat.in_browser else self.timeouts.away_for(seat)  # a locked phone is normal
        return max(self.stalled_by(seat), away) >= limits.FREE_SEAT_AFTER

    def belongs_to(self, player: str | None) -> bool:
        is_creator = player is not None and player == self.config.creator
        return is_creator or self.seats.of(player) is not None

    def restore_people(self, saved: SavedRoom) -> None:
        self.access = Access(saved.kicked or ())
        self.holds_for_rematch = saved.rematch_of is not None and saved.deals is None

    def restore(self, stored: StoredGame) -> None:
        """Replay an unfinished room, without touching anything outside it. Raises `Refusal`."""
        saved, moves = stored
        if saved.deals is not None:
            self.turns.load(saved.deals, moves)
        self.timeouts.restore(saved)
        self._saved = saved

    def archive(self) -> None:
        """Drop the game of a room whose end is stored. The seats and subscribers stay."""
        self.ended = self._is_archived = True
        self.turns.game = self._saved = None
        self.turns.stop()

    def prepare_game(self, client: Client) -> None:
        """Raise `Postponed` while an ended room's game is replayed. Check the request first."""
        if self._is_archived:
            self._services.archive.prepare(self.code, client)

    def find_game(self) -> RoomGame | None:
        """Return the game, or None before the start. Raises `Refusal`."""
        return self._services.archive.game(self.code) if self._is_archived else self.turns.game

    def admit(
        self, client: Client, player: Player | None, seat: Seat | None, request_id: RequestId | None
    ) -> None:
        """Subscribe a client, to a seat or as a watcher, and send it the current position.

        The seat must be open or the client's own. A house bot or a screen comes without a player.
        """
        shown = self.find_game()
        news = None
        if player and not self.ended:
            if seat:
                news = self._seating.sit(player, seat)
            elif client not in self.subscribers.clients:
                log.info("%s: %s watches", self.code, isolate(player.name))
        number = seat.number if seat else None
        self.subscribers.add(client, number, player.name if player else "")
        client.rooms.add(self.code)
        joined = self.config.joined(self.code, self.seats, number, player.id if player else None)
        self._services.outbox.send(client, joined.encode(request_id))
        if self.ended:
            self._listener.client_saw_end(client, self.code)
        elif client.bot_token:
            self.turns.house_bot_came(seat)
        elif player:
            self._wake()
        if shown or self.ended:
            self.turns.push(shown, only=client)
        if seat and news:
            self._seating.notice(news, seat)
        self.settle(newcomer=client)

    def depart(self, client: Client) -> None:
        """Unsubscribe a client that has disconnected. Only a waiting `play` room frees its seat."""
        self._unsubscribe(client)
        seat = self.seats.of(client.player_id)
        if seat and seat.player and not seat.player.client and self.is_matchmaking:
            seat.player = None
        self.settle()

    def leave(self, client: Client) -> None:
        self._unsubscribe(client)
        seat = self.seats.of(client.player_id)
        if seat and not self.ended:
            self._seating.leave(seat)
            seat.came = False if self.config.tournament else None
        self.settle()

    def add_bot(self, seat: Seat, strategy: str) -> None:
        seat.bot, seat.hold = strategy, None
        log.info("%s: a house bot (%s) joined at seat %d", self.code, strategy, seat.number)
        self._services.house_bots.expect_work()

    def free(self, seat: Seat, by: str, hold: Hold | None = None) -> None:
        """Take a seat from its player, who stays as a watcher if connected."""
        player = seat.player
        if not seat.is_open:
            self._seating.free(seat, by, self.is_overdue(seat))
        seat.hold = hold
        if player and player.client and player.client.terms:  # a standing bot has no wish to watch
            self._send_out(player, f"{isolate(by)} has freed your seat.")
        elif player and player.client:
            self.admit(player.client, player, None, None)
        self.settle()

    def kick(self, identity: str, player: Player | None, by: str) -> None:
        self.access.kick(identity)
        self.seats.release_hold(identity)
        if player:
            self._send_out(player, f"{isolate(by)} has kicked you out of this room.")
            self.remove(player, by)
        self.settle()

    def remove(self, player: Player, by: str) -> None:
        if player.client:
            self._unsubscribe(player.client)
        if not self.ended and (seat := self.seats.of(player.id)):
            self._seating.free(seat, by, self.is_overdue(seat))
        self.settle()

    def release(self, player: Player, notice: Notice) -> None:
        """Let a player go from their seat, through no fault of theirs."""
        self._send_out(player, notice.message)
        self.subscribers.tell(notice)
        self._seating.take_away(self.seats[notice.seat], is_overdue=False)
        self.settle()

    def forget(self, identity: str, name: str) -> None:
        """Erase a player's name. They must have no seat here, unless the room has ended."""
        saved = self._to_save().without(identity, name)
        self.seats.forget(identity, saved)
        self.config = attrs.evolve(self.config, creator=saved.creator)
        self.access.kicked = tuple(saved.kicked or ())
        self.settle()

    def move(self, client: Client, step: int, move: Move, request_id: RequestId | None) -> None:
        """Check and make a move, and then store it and push it to all. Raises `Refusal`."""
        subscriber, game = self.subscribers.clients.get(client), self.turns.game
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
        mover = self.seats[seat]
        game.play(seat, move, False, client.bot_token is not None and mover.has_stand_in)
        if request_id is not None:
            self._services.outbox.send(client, Ok().encode(request_id))
        if not self.turns.advance(game):
            self.end()
        elif mover.player and mover.bot and client.player_id:  # moving takes the seat back
            self._seating.sit(mover.player, mover)
            self._seating.notice("back", mover)
            self.settle()
        elif self.timeouts.pause:
            self.settle()

    def stand_in(self, seat: Seat) -> None:
        self._seating.replace_absent(seat)
        self.settle()

    def set_pause(self, on: bool, seat: Seat | None) -> None:
        """Pause the game or end its pause, for a player or else for a tournament's organiser."""
        if on:
            self._pausing.begin(seat, self.creator)
        else:
            self._pausing.end()
        self.settle()

    def attend(self) -> None:
        """Settle after a change of `is_attended`."""
        if self.is_attended and not self.ended:
            self._wake()
        self.settle()

    def end(self, is_void: bool = False) -> None:
        """End the game, as abandoned if a move is left. A void one counts for nobody."""
        self.ended = True
        self.turns.stop()
        match, saved = self.match, self._to_save()
        if match and self.is_kept:
            self._services.store.end_room(self.code, saved, match.moves)
            self._services.results.record(self.code, saved, match, is_void)
            self._services.outbox.after_commit(self.archive)
        else:
            self._services.store.delete_room(self.code)
        if match and not match.to_move:
            results = zip(self.seats.labels(), match.outcome.scores, strict=True)
            log.info("%s: finished: %s", self.code, ", ".join(f"{n} {s}" for n, s in results))
        else:
            log.info("%s: abandoned", self.code)
        self.turns.push(self.turns.game)
        self._update_house_bots()
        for client in list(self.subscribers.clients):
            self._listener.client_saw_end(client, self.code)
        self.seats[:] = Seats.restored(saved)  # copies, which keep no player in memory
        self._listener.room_ended(self, is_void)

    def settle(self, newcomer: Client | None = None, may_start: bool = True) -> None:
        """Bring everything that depends on who is here up to date."""
        if self.ended:
            self._listener.ended_room_changed(self)
            return
        if self.is_matchmaking and not any(seat.player for seat in self.seats):
            for seat in self.seats:  # its last player's bots go too
                seat.bot = None
        if self.config.tournament:  # someone may go between the seating and the deal
            for seat in filter(lambda seat: seat.is_empty, self.seats):
                self.add_bot(seat, DEFAULT_STRATEGY)
        starts = may_start and self.match is None and not any(seat.is_empty for seat in self.seats)
        if starts:
            self._start()
        if self.match:
            self._note_who_is_shown()
        self._pausing.end_if_lapsed()
        situation = self._situation()
        # When all have left, the bots play on, so that a member's last place counts without delay.
        plays_on = bool(self.seats.stints) and not self.seats.await_people
        self.timeouts.update(situation, self.is_attended or self.subscribers.has_people or plays_on)
        self._update_house_bots()
        self.turns.set_alarm(self.timeouts.until_next(situation))
        if (saved := self._to_save()) != self._saved:
            self._saved = saved
            self._services.store.save_room(self.code, saved)
            self._services.outbox.wake()
        info = self.info()
        self.announcer.announce(info, starts, newcomer)
        if self.announcer.is_behind:
            self.turns.set_alarm(1 / limits.ROOM_PUSHES.per_second)
        if starts:
            self.turns.push(self.turns.game)
        self._listener.room_changed(self, info)

    def _start(self) -> None:
        self.turns.start(self._services.rng)
        self.holds_for_rematch = False
        game = self.config.setup.game.name
        log.info("%s: started %s: %s", self.code, game, ", ".join(self.seats.labels()))

    def _wake(self) -> None:
        """Start the turn afresh, if nobody was here until now."""
        if self.timeouts.is_idle and not self.timeouts.pause:
            self.turns.begin_turn()

    def _note_who_is_shown(self) -> None:
        for seat in self.seats:
            player = seat.player
            if not (player and player.client in self.subscribers.clients):
                continue
            if self.config.tournament:
                seat.came = True
                if seat.starter != player.id:  # or an organiser could hand a member a lost game
                    continue
            if self.config.rated and self._services.members.find(player.id):
                self._seating.note_shown(player, seat)

    def _send_out(self, player: Player, reason: str) -> None:
        if player.client in self.subscribers.clients:
            news = Error(Code.KICKED, reason, self.code)
            self._services.outbox.send(player.client, news.encode())
            self._unsubscribe(player.client)

    def _unsubscribe(self, client: Client) -> None:
        self.subscribers.remove(client)
        client.rooms.discard(self.code)
        if client.ended_room == self.code:
            client.ended_room = None

    def _update_house_bots(self) -> None:
        house_bots, is_paused = self._services.house_bots, self.timeouts.pause is not None
        for client in house_bots.update(self.code, self.seats, self.state, is_paused, self.config):
            self._unsubscribe(client)

    def _on_alarm(self) -> None:
        try:
            self._do_what_is_due()
        except Exception as error:
            report_bug(error, f"room {self.code}")
            if not self.ended:
                self.end(is_void=True)

    def _do_what_is_due(self) -> None:
        situation = self._situation()
        if self.timeouts.has_expired(situation):
            self.end()
            return
        if self.timeouts.until_holds_end(situation) <= 0:
            self.holds_for_rematch = False
            for seat in self.seats:
                seat.hold = None
        for seat in self.timeouts.missed_seats(situation):
            self._seating.replace_absent(seat)
        if (game := self.turns.game) and self.timeouts.until_late(situation.mover) <= 0:
            self.turns.move_at_random(game, self._services.rng)
            if not self.turns.advance(game):
                self.end()
        self.settle()

    def _situation(self) -> Situation:
        step = self.match.step if self.match else 0
        return Situation(
            self.seats,
            self.turns.mover,
            step,
            self.is_matchmaking,
            self.holds_for_rematch,
            self.config.tournament is not None,
            self.config.pausable,
        )

    def _to_save(self) -> SavedRoom:
        deals = self.match.deals if self.match else None
        return self.config.saved(self.seats, self.access.kicked, deals, self.timeouts)
