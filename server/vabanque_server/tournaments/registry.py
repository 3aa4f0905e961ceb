"""This module keeps the tournaments: it finds, stores and expires them, and knows who follows."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from attrs import Factory, define

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import printable, quote

from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.players import Player, Players
from ..clock import Clock
from ..quota import CountQuota
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..storage.errors import StoreError
from ..storage.schema import NOBODY
from ..storage.tournaments import SavedTournament, TournamentStore
from .feed import TournamentFeed
from .tournament import Tournament

log = logging.getLogger(__name__)


@define(eq=False)
class Tournaments:
    """This registry holds the unfinished tournaments, and reads ended ones from the store."""

    unfinished: dict[str, Tournament]
    feed: TournamentFeed
    store: TournamentStore
    quota: CountQuota
    _players: Players
    _lobby: Lobby
    _clock: Clock
    _outbox: Outbox
    _followed: dict[Client, set[Tournament]] = Factory(dict)
    _just_ended: dict[str, Tournament] = Factory(dict)  # until the store has them so

    def restore(self) -> None:
        """Load the unfinished tournaments. One that cannot be read is left in the store."""
        for code in self.store.unfinished():
            try:
                saved = self.store.find(code)
                assert saved
                Tournament(code, saved).setup_for(saved.players)
            except (StoreError, Refusal):
                log.warning("%s: cannot be read from the store; left there.", printable(code))
            else:
                self._add(code, saved)

    def create(self, saved: SavedTournament) -> Tournament:
        return self._add(self._lobby.new_code(), saved)

    def _add(self, code: str, saved: SavedTournament) -> Tournament:
        tournament = self.unfinished[code] = Tournament(code, saved)
        self._lobby.tournament_codes.add(code)
        self.quota.add(saved.address)
        for identity, name in _people(saved):
            self.keep_player(tournament, identity, name)
        return tournament

    def find(self, code: str) -> Tournament:
        """Return a tournament, ended or not. Raises `Refusal`."""
        if tournament := self.unfinished.get(code) or self._just_ended.get(code):
            return tournament
        with suppress(StoreError):
            if (saved := self.store.find(code)) and saved.ended is not None:
                return Tournament(code, saved)
        advice = "It is a room's code" if code in self._lobby.rooms else "Check the list"
        raise Refusal(
            Code.NO_SUCH_TOURNAMENT, f"No tournament has the code {quote(code)}. {advice}."
        )

    def of_room(self, room: Room) -> Tournament | None:
        """Return the unfinished tournament whose table a room is."""
        return self.unfinished.get(room.config.tournament or "")

    def rooms(self, tournament: Tournament) -> list[Room]:
        """Return the rooms of a tournament's games under way."""
        return [self._lobby.rooms[table.room] for table in tournament.unfinished_tables()]

    def save(self, tournament: Tournament, moved: str | None = None) -> None:
        """Store a change with the next commit, and have the followers told.

        `moved` is the player who has joined, left or come back, if that is the whole change.
        """
        self.store.save(tournament.saved, tournament.summary())
        self._outbox.wake()
        if moved:
            self.feed.note_coming_or_going(tournament, moved)
        else:
            self.feed.note_change(tournament)

    def end(self, tournament: Tournament) -> None:
        """End a tournament whose games have all ended. One without a round is not kept."""
        code, saved = tournament.code, tournament.saved
        self.quota.remove(saved.address)
        saved.ended, saved.address, saved.next_round_at = int(self._clock.wall()), None, None
        self._just_ended[code] = self.unfinished.pop(code)
        self._clock.cancel(tournament.alarm)
        self.save(tournament)
        if not saved.tables:
            self.store.delete(code)
        for identity, _ in _people(saved):
            self._release(tournament, identity)
        for client in tournament.followers:
            self._followed[client].discard(tournament)
        self._outbox.after_commit(partial(self._evict, code))
        log.info("%s: the tournament has ended", code)

    def keep_player(self, tournament: Tournament, identity: str, name: str) -> None:
        """Hold a player's name while they are offline between the rounds."""
        player = self._players.get_or_add(identity)
        player.tournaments.add(tournament.code)
        if not player.name:
            self._players.rename(player, name)

    def release_player(self, tournament: Tournament, identity: str) -> None:
        """Stop holding a player's name, unless they still organise or have a place."""
        if identity != tournament.saved.organiser and not tournament.entrant(identity):
            self._release(tournament, identity)

    def _release(self, tournament: Tournament, identity: str) -> None:
        if player := self._players.find(identity):
            player.tournaments.discard(tournament.code)
            self._players.forget_if_idle(player)

    def of(self, player: Player) -> list[Tournament]:
        """Return the unfinished tournaments that a player organises or has entered."""
        return [self.unfinished[code] for code in sorted(player.tournaments)]

    def check_space_to_enter(self, player: Player, tournament: Tournament | None) -> None:
        is_in = tournament is not None and tournament.code in player.tournaments
        if not is_in and len(player.tournaments) >= limits.TOURNAMENTS_FOLLOWED:
            cause = f"A player may be in {limits.TOURNAMENTS_FOLLOWED} unfinished tournaments"
            raise Refusal(Code.RATE_LIMITED, f"{cause}. Wait until one has ended.")

    def check_space_to_follow(self, client: Client, tournament: Tournament | None) -> None:
        followed = self._followed.get(client, set())
        is_free = tournament is not None and (tournament in followed or tournament.state == "ended")
        if not is_free and len(followed) >= limits.TOURNAMENTS_FOLLOWED:
            cause = f"One connection may follow {limits.TOURNAMENTS_FOLLOWED} tournaments"
            raise Refusal(Code.RATE_LIMITED, f"{cause}. Stop watching one first.")

    def follow(self, client: Client, tournament: Tournament) -> None:
        if tournament.state != "ended":
            self._followed.setdefault(client, set()).add(tournament)
            self._change_followers(tournament, partial(tournament.followers.add, client))

    def unfollow(self, client: Client, tournament: Tournament) -> None:
        self._followed.get(client, set()).discard(tournament)
        self._change_followers(tournament, partial(tournament.followers.discard, client))

    def resume(self, client: Client, player: Player) -> None:
        """Return a player who has connected to their tournaments, and to seats held for them."""
        for tournament in self.of(player):
            self.follow(client, tournament)
            self._rename(tournament, player)
            self.feed.note_coming_or_going(tournament, player.id, client)
            for room in self.rooms(tournament):
                if seat := room.seats.held_for(player.id):
                    room.admit(client, player, seat, None)

    def depart(self, client: Client) -> None:
        self.feed.remove_list_watcher(client)
        for tournament in self._followed.pop(client, ()):
            self.unfollow(client, tournament)
        if player := self._players.find(client.player_id):
            for tournament in self.of(player):  # whose standings show who is away
                self.feed.note_coming_or_going(tournament, player.id)

    def forget(self, identity: str, name: str) -> None:
        """Erase a player from the tournaments in memory. `Forgetting` does the stored ones."""
        for tournament in self._just_ended.values():
            tournament.saved.erase(identity, name)
        for tournament in self.unfinished.values():
            if tournament.saved.mentions(identity):
                tournament.saved.erase(identity, name)
                self._release(tournament, identity)
                self.save(tournament)

    def _rename(self, tournament: Tournament, player: Player) -> None:
        saved, entrant = tournament.saved, tournament.entrant(player.id)
        is_changed = False
        if entrant and (entrant.name, entrant.is_program) != (player.name, player.is_program):
            entrant.name, entrant.is_program, is_changed = player.name, player.is_program, True
        if saved.organiser == player.id and saved.organiser_name != player.name:
            saved.organiser_name, is_changed = player.name, True
        if is_changed:
            self.save(tournament, moved=player.id)

    def _change_followers(self, tournament: Tournament, change: Callable[[], None]) -> None:
        """Keep the tables running while a person follows, or one of absentees would never end."""
        was_attended = tournament.is_attended
        change()
        if tournament.is_attended != was_attended:
            for room in self.rooms(tournament):
                self._lobby.attend(room, not was_attended)

    def _evict(self, code: str) -> None:
        del self._just_ended[code]
        self._lobby.tournament_codes.discard(code)


def _people(saved: SavedTournament) -> list[tuple[str, str]]:
    people = [(saved.organiser, saved.organiser_name)]
    people += [(entrant.player, entrant.name) for entrant in saved.entrants]
    return [(identity, name) for identity, name in people if identity != NOBODY]
