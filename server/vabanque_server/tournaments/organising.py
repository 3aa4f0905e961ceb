"""This module has what an organiser, or the host, does about people who come, go or get stuck.

None of it takes a game out of the standings. A seat keeps its points, whoever finishes it. The
`check` methods raise `Refusal`, and the others then cannot fail.
"""

import logging
from collections.abc import Callable
from functools import partial
from random import Random

import attrs

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate

from ..clients.client import Client
from ..clients.members import Members
from ..clients.players import Player, Players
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
    _players: Players
    _members: Members
    _rng: Random

    def check_may_enter(self, tournament: Tournament, player: Player) -> None:
        if tournament.entrant(player.id):
            return
        if tournament.round >= tournament.saved.rounds:
            raise _not_allowed("This tournament has no round to come. You can watch.")
        self._make_space(tournament)

    def enter(self, tournament: Tournament, player: Player) -> None:
        """Put a player in for the next round, as a new entrant if they have no place yet."""
        if entrant := tournament.entrant(player.id):
            entrant.is_out = False
        else:
            lot = self._rng.getrandbits(31)
            entrant = Entrant(player.id, player.name, lot, is_program=player.is_program)
            tournament.saved.entrants.append(entrant)
            self._tournaments.keep_player(tournament, player.id, player.name)
        sizes = player.client.terms.players if player.client and player.client.terms else []
        # A bot that joins by itself at another size has given that term up.
        entrant.sizes = sorted(set(sizes)) if tournament.saved.players in sizes else None
        self._tournaments.save(tournament, moved=player.id)

    def sit_out(self, tournament: Tournament, player: str | None) -> None:
        entrant = tournament.entrant(player)
        if entrant and not entrant.is_out and tournament.state != "ended":
            entrant.is_out = True
            self._tournaments.save(tournament, moved=player)

    def sit_out_everywhere(self, player: Player) -> None:
        for tournament in self._tournaments.of(player):
            self.sit_out(tournament, player.id)

    def remove(self, tournament: Tournament, entrant: Entrant) -> None:
        saved, player = tournament.saved, entrant.player
        log.info("%s: the organiser removed %s", tournament.code, isolate(entrant.name))
        if player not in saved.removed:
            saved.removed = [*saved.removed, player][-limits.ENTRANTS :]
        entrant.is_out = True
        self._tournaments.save(tournament)
        if found := self._seat_of(tournament, entrant):
            self._lobby.kick(found[0], player, saved.organiser_name)

    def _make_space(self, tournament: Tournament) -> None:
        """Drop a removed entrant who had no seat, if the tournament is full. Raises `Refusal`."""
        saved = tournament.saved
        if len(saved.entrants) < limits.ENTRANTS:
            return
        removed = set(saved.removed)
        for entrant in saved.entrants:
            if entrant.player in removed and not tournament.has_seated(entrant):
                tournament.drop_entrant(entrant)
                self._tournaments.release_player(tournament, entrant.player)
                return
        cause = f"A tournament takes {limits.ENTRANTS} players"
        raise Refusal(Code.ROOM_FULL, f"{cause}. You can watch.")

    def check_may_give_place(self, tournament: Tournament, entrant: Entrant, heir: Player) -> None:
        """Refuse unless the heir may be the same person, come back without their token."""
        found, own = self._seat_of(tournament, entrant), tournament.entrant(heir.id)
        if entrant.player in self._players.online and not (found and found[0].is_overdue(found[1])):
            raise _not_allowed(f"{isolate(entrant.name)} is connected, and keeps the place.")
        name = isolate(heir.name)
        if heir.id in tournament.saved.removed:
            raise _not_allowed(f"{name} was removed from this tournament.")
        if (member := self._members.find(heir.id)) and member.stands:  # or it had no say in it
            raise _not_allowed(f"{name} is a standing bot. Invite it instead.")
        if own and (own is entrant or tournament.has_seated(own)):
            raise _not_allowed(f"{name} has a place in this tournament.")
        self._tournaments.check_space_to_enter(heir, tournament)

    def give_place(self, tournament: Tournament, entrant: Entrant, heir: Player) -> None:
        """Give an entrant's points, and their seat if they have one, to another player."""
        code, old = tournament.code, entrant.player
        log.info("%s: %s takes the place of %s", code, isolate(heir.name), isolate(entrant.name))
        if own := tournament.entrant(heir.id):  # they joined anew, and have not played yet
            tournament.drop_entrant(own)
        first = entrant.first_holder or old
        entrant.first_holder = None if first == heir.id else first
        entrant.player, entrant.name, entrant.is_program = heir.id, heir.name, heir.is_program
        entrant.sizes = None
        # A member must agree, or an organiser could draw anyone into rated games.
        is_member = self._members.find(heir.id) is not None
        entrant.is_out = is_member and heir.client not in tournament.followers
        self._bring_in(tournament, heir)
        found = self._seat_of(tournament, entrant)
        if found and (found[1].player or found[1].freed):  # a seat that was left stays so
            self._give_seat(tournament, *found, heir)
        self._tournaments.release_player(tournament, old)
        self._tournaments.save(tournament)

    def pause(self, tournament: Tournament, on: bool) -> None:
        """Pause every table, or hold a break that would end by itself. Or go on with either."""
        for room in self._tournaments.rooms(tournament):
            room.set_pause(on, None)
        if tournament.state == "waiting":
            self._rounds.set_break(tournament, counts_down=not on)

    def finish(self, tournament: Tournament) -> None:
        """Start no further round. Games under way are played to their end, and count."""
        if tournament.state == "playing":
            tournament.saved.rounds = tournament.round
            self._tournaments.save(tournament)
        else:
            self._tournaments.end(tournament)

    def close(self, tournament: Tournament) -> None:
        """End a tournament at once, for the host. Games under way count for nobody."""
        rooms = self._tournaments.rooms(tournament)
        for table in tournament.unfinished_tables():
            table.points = []
        self._tournaments.end(tournament)
        for room in rooms:
            room.end(is_void=True)

    def hand_over(self, tournament: Tournament, heir: Player) -> None:
        saved, old = tournament.saved, tournament.saved.organiser
        saved.organiser, saved.organiser_name = heir.id, heir.name
        self._bring_in(tournament, heir)
        for room in self._tournaments.rooms(tournament):
            room.config = attrs.evolve(room.config, creator=heir.id)
            room.settle()
        self._tournaments.release_player(tournament, old)
        self._tournaments.save(tournament)

    def lets_into(self, client: Client, room: Room) -> bool:
        """Tell whether a room is a table of a tournament that the client needs no password for."""
        tournament = self._tournaments.of_room(room)
        return tournament is not None and tournament.lets_in(client)

    def left_table(self, room: Room, player: str | None) -> None:
        if tournament := self._tournaments.of_room(room):
            self.sit_out(tournament, player)

    def check_organises(self, client: Client, room: Room) -> Tournament:
        """Return the client's tournament, of which this room must be a table under way."""
        if room.config.tournament is None or room.config.creator != client.player_id:
            raise _not_allowed("Only a tournament's organiser may do that, at its tables.")
        return self._check_under_way(room)

    def check_may_kick(self, room: Room, player: str) -> None:
        """Refuse to kick a table's entrant, which would be a quiet way to spoil their game."""
        tournament = None if room.ended else self._tournaments.of_room(room)
        if tournament and player in (each.player for each in tournament.entrants_at(room.code)):
            raise _not_allowed("An entrant cannot be kicked. Remove them from the tournament.")

    def check_may_free(
        self, client: Client, room: Room, seat: Seat, to: str | None
    ) -> Callable[[], None]:
        """Return what `free_seat` does at a table: a seat is never open to anyone else."""
        tournament = self.check_organises(client, room) if to else self._check_under_way(room)
        entrants = tournament.entrants_at(room.code)
        if seat.number >= len(entrants):
            raise _not_allowed("That seat is a house bot's.")
        entrant = entrants[seat.number]
        if to is None:
            hold = Hold(entrant.player, entrant.name)
            return partial(room.free, seat, self._players.of(client).name, hold)
        heir = self._players.online_named(to)
        if heir.id == entrant.player and heir.id not in tournament.saved.removed:
            return partial(self._give_seat, tournament, room, seat, heir)
        self.check_may_give_place(tournament, entrant, heir)
        return partial(self.give_place, tournament, entrant, heir)

    def check_may_finish_game(self, client: Client, room: Room) -> None:
        """Refuse an organiser who plays, unless someone else holds the table up."""
        tournament, mover = self.check_organises(client, room), room.turns.mover
        is_stuck = mover is not None and room.stalled_by(mover) >= limits.FREE_SEAT_AFTER
        is_own_doing = mover is room.seats.of(client.player_id)
        if tournament.entrant(client.player_id) and (is_own_doing or not is_stuck):
            raise _not_allowed(
                "You play in this tournament, so bots finish a game only once another player "
                f"has kept its table waiting for {limits.FREE_SEAT_AFTER // 60} minutes."
            )

    def finish_game(self, room: Room, by: str) -> None:
        for seat in room.seats:
            if seat.player or seat.hold:
                room.free(seat, by)
        room.set_pause(False, None)

    def _check_under_way(self, room: Room) -> Tournament:
        tournament = self._tournaments.of_room(room)
        if tournament is None or room.state in ("waiting", "ended"):
            raise _not_allowed("This game is not under way.")
        return tournament

    def _bring_in(self, tournament: Tournament, player: Player) -> None:
        """Tie a player to a tournament. Only a client that knows tournaments gets its pushes."""
        self._tournaments.keep_player(tournament, player.id, player.name)
        if player.client and player.client.tournaments:
            self._tournaments.follow(player.client, tournament)

    def _seat_of(self, tournament: Tournament, entrant: Entrant) -> tuple[Room, Seat] | None:
        """Find the seat of an entrant's game under way, whoever plays it now."""
        for room in self._tournaments.rooms(tournament):
            if entrant in (entrants := tournament.entrants_at(room.code)):
                return room, room.seats[entrants.index(entrant)]
        return None

    def _give_seat(self, tournament: Tournament, room: Room, seat: Seat, heir: Player) -> None:
        """Seat the heir if they follow the tournament, or else hold the seat for their `join`."""
        room.settle()  # which deals the game, if its turn for that has not come yet
        room.access.pardon(heir.id)
        room.free(seat, tournament.saved.organiser_name, Hold(heir.id, heir.name))
        if heir.client and heir.client in tournament.followers:
            room.admit(heir.client, heir, seat, None)


def _not_allowed(message: str) -> Refusal:
    return Refusal(Code.NOT_ALLOWED, message)
