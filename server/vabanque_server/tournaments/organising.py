"""This module has what an organiser, or the host, does about people who come, go or get stuck.

None of it takes a game out of the standings. A seat keeps its points, whoever finishes it.
"""

import logging
from collections.abc import Callable
from functools import partial

import attrs

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate

from ..clients.client import Client
from ..clients.players import Player
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..rooms.seats import Hold, Seat
from ..storage.tournaments import Entrant
from .registry import Tournaments
from .rounds import Rounds
from .tournament import Tournament

log = logging.getLogger(__name__)


@attrs.frozen
class Organising:
    """These operations change who plays in a tournament, and how far it goes."""

    _tournaments: Tournaments
    _rounds: Rounds
    _lobby: Lobby

    def table_of(self, client: Client, code: str) -> Room:
        """Return a table under way in a tournament that the client organises. Raises `Refusal`."""
        room = self._lobby.find(code)
        if room.config.tournament is None or room.config.creator != client.player_id:
            raise Refusal(Code.NOT_ALLOWED, "Only a tournament's organiser may, at its tables.")
        if room.state in ("waiting", "ended"):
            raise Refusal(Code.NOT_ALLOWED, "This game is not under way.")
        return room

    def sit_out(self, tournament: Tournament, player: str | None) -> None:
        entrant = tournament.entrant(player)
        if entrant and not entrant.is_out and tournament.state != "ended":
            entrant.is_out = True
            self._tournaments.save(tournament)

    def sit_out_everywhere(self, player: Player) -> None:
        for tournament in self._tournaments.of(player):
            self.sit_out(tournament, player.id)

    def left_table(self, room: Room, player: str | None) -> None:
        if tournament := self._tournaments.unfinished.get(room.config.tournament or ""):
            self.sit_out(tournament, player)

    def remove(self, tournament: Tournament, entrant: Entrant) -> None:
        saved = tournament.saved
        log.info("%s: the organiser removed %s", tournament.code, isolate(entrant.name))
        saved.removed, entrant.is_out = [*{*saved.removed, entrant.player}], True
        self._tournaments.save(tournament)
        for room in self._rooms(tournament):
            if room.seats.of(entrant.player):
                self._lobby.kick(room, entrant.player, saved.organiser_name)

    def check_may_give_place(self, tournament: Tournament, entrant: Entrant, heir: Player) -> None:
        """Raise `Refusal` unless the heir may be the same person, come back without their token."""
        saved, own = tournament.saved, tournament.entrant(heir.id)
        if self._lobby.is_on(entrant.player) and not self._holds_up_a_table(tournament, entrant):
            raise Refusal(
                Code.NOT_ALLOWED, f"{isolate(entrant.name)} is connected, and keeps the place."
            )
        number = saved.entrants.index(own) if own else None
        has_played = any(number in table.entrants for tables in saved.tables for table in tables)
        if has_played or own is entrant or heir.id in saved.removed:
            cause = "was removed from" if heir.id in saved.removed else "has a place in"
            raise Refusal(Code.NOT_ALLOWED, f"{isolate(heir.name)} {cause} this tournament.")

    def prepare_giving_seat(self, room: Room, seat: Seat, heir: Player) -> Callable[[], None]:
        """Check that a seat's entrant may give way to the heir, and return what does it."""
        tournament = self._tournaments.find(room.config.tournament or "")
        table = next(table for table in tournament.tables if table.room == room.code)
        if seat.number >= len(table.entrants):
            raise Refusal(Code.NOT_ALLOWED, "That seat is a house bot's.")
        entrant = tournament.saved.entrants[table.entrants[seat.number]]
        if entrant.player == heir.id and heir.id not in room.access.kicked:
            return partial(self._seat, tournament, room, seat, heir)
        self.check_may_give_place(tournament, entrant, heir)
        return partial(self.give_place, tournament, entrant, heir)

    def give_place(self, tournament: Tournament, entrant: Entrant, heir: Player) -> None:
        """Give an entrant's points, and their seat if they have one, to another player."""
        saved, old = tournament.saved, entrant.player
        log.info(
            "%s: %s takes the place of %s",
            tournament.code,
            isolate(heir.name),
            isolate(entrant.name),
        )
        if own := tournament.entrant(heir.id):  # they joined anew, and have not played yet
            tournament.drop_entrant(own)
        number = saved.entrants.index(entrant)
        entrant.player, entrant.name, entrant.is_out = heir.id, heir.name, False
        self._tournaments.keep_player(tournament, heir.id, heir.name)
        for table in list(tournament.unfinished_tables()):
            room = self._lobby.rooms[table.room]
            seat = room.seats[table.entrants.index(number)] if number in table.entrants else None
            if seat and (seat.player or seat.freed):
                self._seat(tournament, room, seat, heir)
        if old != saved.organiser:
            self._tournaments.release_player(tournament, old)
        if heir.client:
            self._tournaments.follow(heir.client, tournament)
        self._tournaments.save(tournament)

    def pause(self, tournament: Tournament, on: bool) -> None:
        """Pause every table, or hold a break that would end by itself. Or go on with either."""
        for room in self._rooms(tournament):
            if room.match:
                room.set_pause(on, None)
        if tournament.state == "waiting":
            tournament.saved.next_round_at = None
            if not on:
                self._rounds.begin_break(tournament)
            self._rounds.set_alarm(tournament)
        self._tournaments.save(tournament)

    def finish_with_bots(self, room: Room) -> None:
        name = self._tournaments.find(room.config.tournament or "").saved.organiser_name
        for seat in room.seats:
            if seat.player:
                room.free(seat, name)
        room.set_pause(False, None)

    def finish(self, tournament: Tournament) -> None:
        """Start no further round. Games under way are played to their end, and count."""
        if tournament.state == "playing":
            tournament.saved.rounds = tournament.round
            self._tournaments.save(tournament)
        else:
            self._tournaments.end(tournament)

    def close(self, tournament: Tournament) -> None:
        """End a tournament at once, for the host. Games under way count for nobody."""
        rooms = self._rooms(tournament)
        self.finish(tournament)
        for room in rooms:
            room.end(is_void=True)

    def hand_over(self, tournament: Tournament, heir: Player) -> None:
        saved, old = tournament.saved, tournament.saved.organiser
        saved.organiser, saved.organiser_name = heir.id, heir.name
        self._tournaments.keep_player(tournament, heir.id, heir.name)
        for room in self._rooms(tournament):
            room.config = attrs.evolve(room.config, creator=heir.id)
            room.settle()
        if old != heir.id and not tournament.entrant(old):
            self._tournaments.release_player(tournament, old)
        if heir.client:
            self._tournaments.follow(heir.client, tournament)
        self._tournaments.save(tournament)

    def _seat(self, tournament: Tournament, room: Room, seat: Seat, heir: Player) -> None:
        room.free(seat, tournament.saved.organiser_name, Hold(heir.id, heir.name))
        if heir.client:
            room.admit(heir.client, heir, seat, None)

    def _rooms(self, tournament: Tournament) -> list[Room]:
        return [self._lobby.rooms[table.room] for table in tournament.unfinished_tables()]

    def _holds_up_a_table(self, tournament: Tournament, entrant: Entrant) -> bool:
        seats = ((room, room.seats.of(entrant.player)) for room in self._rooms(tournament))
        return any(seat and room.is_overdue(seat) for room, seat in seats)
