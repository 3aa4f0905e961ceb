"""This module handles the requests of a tournament's organiser, entrants and watchers."""

import logging
from functools import partial

import attrs

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.text import isolate, quote
from vabanque_protocol.validation import RequestId
from vabanque_protocol.wire import requests
from vabanque_protocol.wire.messages import Ok, TournamentList

from ..clients.background import Postponed, Retry
from ..clients.client import Client
from ..clients.outbox import Outbox
from ..clients.players import Players
from ..rooms.lobby import Lobby
from ..storage.calendar import Calendar
from ..storage.tournaments import Entrant, SavedTournament
from ..tournaments.organising import Organising
from ..tournaments.registry import Tournaments
from ..tournaments.rounds import Plan, Rounds
from ..tournaments.tournament import Tournament
from .passwords import RoomLocks

log = logging.getLogger(__name__)

Id = RequestId | None


@attrs.frozen
class TournamentRequests:
    """These handlers check requests about tournaments, and then call the services that run them."""

    _outbox: Outbox
    _players: Players
    _calendar: Calendar
    _locks: RoomLocks
    _lobby: Lobby
    _tournaments: Tournaments
    _rounds: Rounds
    _organising: Organising

    def create(self, client: Client, request: requests.CreateTournament, request_id: Id) -> None:
        player = self._players.of(client)
        setup = Setup.of(request.game, request.players, request.options)
        given = [key for key, value in request.options.items() if value is not None]
        self._tournaments.quota.check(client.address)
        self._check_space(client, None)
        saved = SavedTournament(
            game=request.game,
            rounds=request.rounds,
            players=setup.players,
            final=request.final,
            options={key: setup.options[key] for key in given},
            turn_ms=request.turn_ms,
            rated=request.rated,
            break_ms=request.break_ms,
            title=request.name,
            lock=self._locks.lock_with(client, request.password) if request.password else None,
            organiser=player.id,
            organiser_name=player.name,
            address=client.address,
            active_at=int(self._calendar.now()),
        )
        tournament = self._tournaments.create(saved)
        log.info("%s: %s created a tournament", tournament.code, isolate(player.name))
        self._rounds.set_alarm(tournament)
        self._tournaments.save(tournament)
        self._reply_and_follow(client, tournament, request_id)

    def join(self, client: Client, request: requests.JoinTournament, request_id: Id) -> None:
        player = self._players.of(client)
        tournament = self._unlock(client, request.tournament, request.password)
        if player.id in tournament.saved.removed:
            raise Refusal(Code.NOT_ALLOWED, "The organiser has removed you from this tournament.")
        if tournament.state == "ended":
            if not tournament.entrant(player.id):
                raise Refusal(Code.NOT_ALLOWED, "This tournament has ended. You can watch it.")
            self._reply_and_follow(client, tournament, request_id)
            return
        self._check_space(client, tournament)
        entrant, lost = tournament.entrant(player.id), tournament.place_taken_from(player.id)
        if lost and not entrant:  # they have their token after all
            self._reply_and_follow(client, tournament, request_id)
            self._organising.give_place(tournament, lost, player)
            return
        if entrant is None or entrant.is_out:
            self._organising.check_may_enter(tournament, player)
            self._organising.enter(tournament, player)
        self._reply_and_follow(client, tournament, request_id)

    def leave(self, client: Client, request: requests.LeaveTournament, request_id: Id) -> None:
        tournament = self._tournaments.find(request.tournament)
        self._outbox.send(client, Ok().encode(request_id))
        self._organising.sit_out(tournament, client.player_id)

    def watch(self, client: Client, request: requests.WatchTournament, request_id: Id) -> None:
        if request.on:
            tournament = self._unlock(client, request.tournament, request.password)
            self._tournaments.check_space_to_follow(client, tournament)
            self._reply_and_follow(client, tournament, request_id)
        else:
            self._tournaments.unfollow(client, self._tournaments.find(request.tournament))
            self._outbox.send(client, Ok().encode(request_id))

    def list(self, client: Client, request: requests.ListTournaments, request_id: Id) -> None:
        if request.ended:
            ended = self._tournaments.store.last_ended(limits.TOURNAMENTS_LISTED)
            self._outbox.send(client, TournamentList([*ended]).encode(request_id))
        else:
            self._tournaments.feed.send_list(client, request_id)
        if request.watch:
            self._tournaments.feed.add_list_watcher(client)

    def start_round(self, client: Client, request: requests.StartRound, request_id: Id) -> None:
        tournament, plan = self._organised(client, request.tournament), client.prepared
        self._rounds.check_may_start(tournament)

        def keep(retry: Retry, plan: Plan) -> None:
            client.prepared = plan
            retry()

        if not (isinstance(plan, Plan) and plan.round == tournament.round):
            raise Postponed(lambda retry: self._rounds.plan(tournament, partial(keep, retry)))
        self._outbox.send(client, Ok().encode(request_id))
        self._rounds.start(tournament, plan)

    def add_round(self, client: Client, request: requests.AddRound, request_id: Id) -> None:
        tournament = self._organised(client, request.tournament)
        if tournament.saved.rounds >= limits.TOURNAMENT_ROUNDS:
            raise Refusal(
                Code.NOT_ALLOWED, f"A tournament has {limits.TOURNAMENT_ROUNDS} rounds at most."
            )
        self._outbox.send(client, Ok().encode(request_id))
        tournament.saved.rounds += 1
        self._tournaments.save(tournament)

    def finish(self, client: Client, request: requests.FinishTournament, request_id: Id) -> None:
        tournament = self._organised(client, request.tournament)
        self._outbox.send(client, Ok().encode(request_id))
        self._organising.finish(tournament)

    def pause(self, client: Client, request: requests.PauseTournament, request_id: Id) -> None:
        tournament = self._organised(client, request.tournament)
        self._outbox.send(client, Ok().encode(request_id))
        self._organising.pause(tournament, request.on)

    def remove(self, client: Client, request: requests.RemoveEntrant, request_id: Id) -> None:
        tournament = self._organised(client, request.tournament)
        entrant = self._entrant(tournament, request.name)
        if entrant.player == client.player_id:
            raise Refusal(
                Code.NOT_ALLOWED, "You cannot remove yourself. Leave the tournament instead."
            )
        self._outbox.send(client, Ok().encode(request_id))
        self._organising.remove(tournament, entrant)

    def give_place(self, client: Client, request: requests.GivePlace, request_id: Id) -> None:
        tournament = self._organised(client, request.tournament)
        entrant = self._entrant(tournament, request.name)
        heir = self._players.online_named(request.to)
        self._organising.check_may_give_place(tournament, entrant, heir)
        self._outbox.send(client, Ok().encode(request_id))
        self._organising.give_place(tournament, entrant, heir)

    def finish_game(self, client: Client, request: requests.FinishGame, request_id: Id) -> None:
        room = self._lobby.find(request.room)
        self._organising.check_may_finish_game(client, room)
        self._outbox.send(client, Ok().encode(request_id))
        self._organising.finish_game(room, self._players.of(client).name)

    def _reply_and_follow(self, client: Client, tournament: Tournament, request_id: Id) -> None:
        self._outbox.send(client, self._tournaments.feed.info(tournament).encode(request_id))
        self._tournaments.follow(client, tournament)

    def _check_space(self, client: Client, tournament: Tournament | None) -> None:
        self._tournaments.check_space_to_enter(self._players.of(client), tournament)
        self._tournaments.check_space_to_follow(client, tournament)

    def _organised(self, client: Client, code: str) -> Tournament:
        tournament = self._tournaments.find(code)
        if tournament.saved.organiser != client.player_id:
            raise Refusal(Code.NOT_ALLOWED, "Only the tournament's organiser may do that.")
        if tournament.state == "ended":
            raise Refusal(Code.NOT_ALLOWED, "This tournament has ended. Create another.")
        return tournament

    def _entrant(self, tournament: Tournament, name: str) -> Entrant:
        known = self._players.named(name)
        if entrant := known and tournament.entrant(known.id):
            return entrant
        advice = "Give a name from its standings"
        raise Refusal(Code.NO_SUCH_PLAYER, f"{quote(name)} is not in this tournament. {advice}.")

    def _unlock(self, client: Client, code: str, password: str) -> Tournament:
        tournament = self._tournaments.find(code)
        lock = tournament.saved.lock
        if lock is None or tournament.lets_in(client):
            return tournament
        if password and self._locks.opens(client, lock, password):
            return tournament
        cause = "That is not the right password" if password else "This tournament has a password"
        raise Refusal(Code.BAD_PASSWORD, f"{cause}. Ask its organiser for it.")
