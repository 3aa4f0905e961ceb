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

    def save(self, tournament: Tournament) -> None:
        """Store a change with the next commit, and have the followers told."""
        self.store.save(tournament.saved, tournament.summary())
        self._outbox.wake()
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
            self.release_player(tournament, identity)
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
        if player := self._players.find(identity):
            player.tournaments.discard(tournament.code)
            self._players.forget_if_idle(player)

    def of(self, player: Player) -> list[Tournament]:
        """Return the unfinished tournaments that a player organises or has entered."""
        return [self.unfinished[code] for code in sorted(player.tournaments)]

    def check_space_to_follow(self, client: Client, tournament: Tournament | None) -> None:
        followed = self._followed.get(client, set())
        if tournament not in followed and len(followed) >= limits.TOURNAMENTS_FOLLOWED:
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
        """Have a player who has connected follow their tournaments again, under their name now."""
        for tournament in self.of(player):
            self.follow(client, tournament)
            saved, entrant = tournament.saved, tournament.entrant(player.id)
            is_renamed = (player.id, player.name) not in _people(saved)
            if entrant:
                entrant.name = player.name
            if saved.organiser == player.id:
                saved.organiser_name = player.name
            if is_renamed:
                self.save(tournament)
            self.feed.note_change(tournament)

    def depart(self, client: Client) -> None:
        self.feed.list_watchers.discard(client)
        for tournament in self._followed.pop(client, ()):
            self.unfollow(client, tournament)
            if tournament.entrant(client.player_id):
                self.feed.note_change(tournament)

    def forget(self, identity: str, name: str) -> None:
        for tournament in self.unfinished.values():
            if identity in dict(_people(tournament.saved)) or identity in tournament.saved.removed:
                tournament.saved.erase(identity, name)
                self.release_player(tournament, identity)
                self.save(tournament)

    def _change_followers(self, tournament: Tournament, change: Callable[[], None]) -> None:
        """Keep the tables running while a person follows, or one of absentees would never end."""
        was_attended = tournament.is_attended
        change()
        if tournament.is_attended != was_attended:
            for table in tournament.unfinished_tables():
                self._lobby.attend(self._lobby.rooms[table.room], not was_attended)

    def _evict(self, code: str) -> None:
        del self._just_ended[code]
        self._lobby.tournament_codes.discard(code)


def _people(saved: SavedTournament) -> list[tuple[str, str]]:
    people = [(saved.organiser, saved.organiser_name)]
    people += [(entrant.player, entrant.name) for entrant in saved.entrants]
    return [(identity, name) for identity, name in people if identity != NOBODY]
