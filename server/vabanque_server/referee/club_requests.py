"""This module handles requests about the club: membership, standings and history."""

import logging

import segno
from attrs import frozen

from vabanque_protocol import STRATEGIES, limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import GAMES
from vabanque_protocol.text import fold, isolate, listing
from vabanque_protocol.validation import RequestId, between, one_of
from vabanque_protocol.wire import messages, requests

from ..clients.client import Client
from ..clients.members import Members
from ..clients.names import FORGOTTEN, marked_as_bot
from ..clients.outbox import Outbox
from ..clients.players import Players, no_such_player
from ..rooms.history import GameHistory
from ..rooms.lobby import Lobby
from ..storage.club import ClubStore, Only, Standing
from ..storage.schema import BOT_PREFIX

log = logging.getLogger(__name__)

Id = RequestId | None

_CHART_POINTS = 30
_LAST_GAMES = 5


def _qr_rows(text: str) -> list[str]:
    # Any mask is valid, and trying all eight is most of the work, during which no move is served.
    return ["".join(map(str, row)) for row in segno.make_qr(text, mask=2).matrix]


@frozen
class ClubRequests:
    """These handlers register members, link devices, and read results, never a game under way."""

    _outbox: Outbox
    _players: Players
    _members: Members
    _lobby: Lobby
    _club: ClubStore
    _history: GameHistory

    def register(self, client: Client, _: requests.Register, request_id: Id) -> None:
        player = self._players.of(client)
        if not self._members.find(player.id):
            self._members.register(player.id, player.name, client.address)
            self._players.mark(player, player.is_program)
            log.info("%s is now a member", isolate(player.name))
            self._lobby.note_new_member(player)
        self._outbox.send(client, messages.Ok().encode(request_id))

    def link(self, client: Client, request: requests.Link, request_id: Id) -> None:
        member = self._members.find(client.player_id)
        if member is None:
            raise Refusal(Code.NOT_ALLOWED, "Only a member can link a device. `register` first.")
        self._members.check_devices(member)
        code = self._members.new_code(member)
        qr = _qr_rows(request.qr_prefix + code) if request.qr_prefix else None
        reply = messages.LinkCode(code, 1000 * limits.LINK_TIME, qr)
        self._outbox.send(client, reply.encode(request_id))

    def standings(self, client: Client, request: requests.Standings, request_id: Id) -> None:
        club, game = self._club, one_of("game", request.game, list(GAMES))
        season = club.season
        if request.season is not None:
            season = between("season", request.season, 1, club.season)
        start = between("start", request.start, 0, limits.INTEGER)
        only = Only(request.provisional, request.program)
        rows = [
            messages.StandingsRow(
                name=self._name_of(key),
                rating=row.rating,
                games=row.games,
                wins=row.wins,
                provisional=row.games < limits.PROVISIONAL_GAMES,
                bot=True if key.startswith(BOT_PREFIX) else None,
                program=self._is_program(key) or None,
            )
            for key, row in club.standings(season, game, start, limits.STANDINGS_ROWS, only)
        ]
        total = club.count_above(season, game, only)
        reply = messages.StandingsReply(game, season, club.season, total, rows)
        self._outbox.send(client, reply.encode(request_id))

    def history(self, client: Client, request: requests.History, request_id: Id) -> None:
        key = self._key_of(request.name)[0] if request.name else None
        games, more = self._history.page(
            client, key, request.before, limits.HISTORY_GAMES, request.ladder
        )
        self._outbox.send(client, messages.HistoryReply(games, more).encode(request_id))

    def get_result(self, client: Client, request: requests.GetResult, request_id: Id) -> None:
        reply = messages.ResultReply(self._history.game(client, request.room))
        self._outbox.send(client, reply.encode(request_id))

    def get_player(self, client: Client, request: requests.GetPlayer, request_id: Id) -> None:
        club, (key, name) = self._club, self._key_of(request.name)
        games, _ = self._history.page(client, key, None, _LAST_GAMES)
        ratings = [
            messages.PlayerRating(
                game=game,
                rating=row.rating,
                place=self._place(game, row),
                games=row.games,
                wins=row.wins,
                provisional=row.games < limits.PROVISIONAL_GAMES,
                chart=club.last_ratings(game, key, _CHART_POINTS),
            )
            for game in GAMES
            if (row := club.standing(game, key))
        ]
        ahead, level, behind = club.meetings(key, client.player_id or "")
        reply = messages.PlayerReply(
            name=name,
            member=self._members.find(key) is not None,
            ratings=ratings,
            games=games,
            ahead=ahead,
            level=level,
            behind=behind,
            bot=True if key.startswith(BOT_PREFIX) else None,
            program=self._is_program(key) or None,
        )
        self._outbox.send(client, reply.encode(request_id))

    def _place(self, game: str, row: Standing) -> int:
        """Return a rating's place. No provisional rating ranks above an established one."""
        among = Only(provisional=None if row.games < limits.PROVISIONAL_GAMES else False)
        return self._club.count_above(self._club.season, game, among, row.rating) + 1

    def _is_program(self, key: str) -> bool:
        who = self._members.find(key) or self._players.find(key)
        return bool(who and who.is_program)

    def _name_of(self, key: str) -> str:
        if key.startswith(BOT_PREFIX):
            return key.removeprefix(BOT_PREFIX)
        member = self._members.find(key)
        return member.name if member else FORGOTTEN  # a repair may have lost the member

    def _key_of(self, name: str) -> tuple[str, str]:
        """Return the id under which a name's games are stored, and the name's own spelling.

        A member may be called `expert`. The house strategy is then `expert (bot)`.
        """
        known = self._players.named(name)
        is_member = known and self._members.find(known.id)
        for strategy in STRATEGIES:
            if fold(name) == marked_as_bot(strategy) or (fold(name) == strategy and not is_member):
                return f"{BOT_PREFIX}{strategy}", strategy
        if known:
            return known.id, known.name
        raise no_such_player(
            name, f"of someone who is on, or of a house strategy: {listing(STRATEGIES)}"
        )
