"""This module seats standing bots where they are invited, and frees them from idle rooms."""

import logging
import math
from functools import partial

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate
from vabanque_protocol.wire.messages import Chat, Notice
from vabanque_protocol.wire.requests import Terms

from ..clients.players import Player, Players
from ..clock import Clock
from ..club.results import Results
from ..rate_limit import Limiters
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..tournaments.registry import Tournaments
from ..tournaments.tournament import Tournament
from .declining import Engagement, Offer, why_busy, why_unsuitable

log = logging.getLogger(__name__)

Place = Room | Tournament


class StandingBots:
    """This registry holds the standing bots that are on, and keeps each to its terms.

    Nothing is stored. A bot states its terms in each `hello`, and its load is read off its rooms.
    """

    def __init__(
        self,
        players: Players,
        lobby: Lobby,
        tournaments: Tournaments,
        results: Results,
        clock: Clock,
        limiters: Limiters,
    ) -> None:
        self._players = players
        self._lobby = lobby
        self._tournaments = tournaments
        self._results = results
        self._clock = clock
        self._on: dict[str, Player] = {}
        self._seated_at: dict[tuple[str, str], float] = {}  # by bot and room, until it would lapse
        self._climbed_at: dict[str, float] = {}  # by bot: when its last ladder game was set up
        self._ladder_invitations = limiters.new(limits.LADDER_INVITATIONS)  # by bot and asker
        self._ladder_rooms = limiters.new(limits.LADDER_ROOMS)
        self._own_ladder_rooms = limiters.new(limits.OWN_LADDER_ROOMS)  # by bot

    def playing(self, game: str) -> list[Player]:
        """Return the bots that are on and play this game."""
        return [bot for bot in self._on.values() if game in (_terms_of(bot).games or [game])]

    def connected(self, player: Player) -> None:
        """Note a player's `hello`, with which they begin or cease to stand."""
        if not (player.client and player.client.terms):
            self.disconnected(player)
            return
        self._on[player.id] = player
        for room in self._lobby.rooms_of(player):
            if room.state == "waiting" and (player.id, room.code) not in self._seated_at:
                self._start_waiting(player, room)

    def disconnected(self, player: Player) -> None:
        self._on.pop(player.id, None)
        self._climbed_at.pop(player.id, None)

    def allow_ladder_room(self, bot: Player) -> None:
        """Count a room that a standing bot opens, or raise `Refusal` to keep the ladder gentle."""
        if not self._lobby.has_space_to_spare:
            cause = "This server keeps the rest of its space for games with people"
            raise Refusal(Code.RATE_LIMITED, f"{cause}. Ask the host to allow more games.")
        if any(each.is_active and not each.is_ladder for each in self._engagements(bot)):
            raise Refusal(
                Code.RATE_LIMITED, "People come first, and a game with them is under way."
            )
        if not (self._own_ladder_rooms.allows(bot.id) and self._ladder_rooms.spend(None)):
            raise Refusal(Code.RATE_LIMITED, "The ladder is at its pace. Try again later.")
        self._own_ladder_rooms.charge(bot.id)
        self._climbed_at[bot.id] = self._clock.now()

    def refusal(self, bot: Player, place: Place, inviter: Player) -> str | None:
        """Return the sentence with which a bot declines an invitation, or None if it takes it."""
        reason = self._why_not(bot, place, self._offer(place, inviter))
        return reason and f"{isolate(bot.name)} declines: {reason}."

    def check_invitation(self, bot: Player, place: Place, inviter: Player) -> None:
        """Raise `Refusal` unless the bot can be brought to a place, or is there already."""
        if has_place(bot, place):
            return
        if isinstance(place, Room):
            place.seats.pick(None, bot.id)
        if refusal := self.refusal(bot, place, inviter):
            raise Refusal(Code.NOT_ALLOWED, refusal)

    def seat(self, bot: Player, room: Room, inviter: Player, number: int | None = None) -> None:
        """Seat a bot that has passed `check_invitation`."""
        if has_place(bot, room):
            return
        self._make_space(bot)
        if (offer := self._offer(room, inviter)).is_ladder:
            self._climbed_at[bot.id] = self._clock.now()
            for asker in offer.askers:
                self._ladder_invitations.charge((bot.id, asker))
        self._start_waiting(bot, room)
        assert bot.client
        room.admit(bot.client, bot, room.seats.pick(number, bot.id), None)

    def follow_rematch(self, last: Room, room: Room, asker: Player) -> None:
        """Bring a game's standing bots to its rematch. One that declines says why."""
        for old in last.seats:
            bot = self._on.get(old.player.id) if old.player else None
            if bot is None or bot.id in room.access.kicked or not room.seats[old.number].is_empty:
                continue
            if refusal := self.refusal(bot, room, asker):
                room.subscribers.tell(Chat(room.code, bot.name, refusal))
            else:
                self.seat(bot, room, asker, old.number)

    def _why_not(self, bot: Player, place: Place, offer: Offer) -> str | None:
        terms = _terms_of(bot)
        if isinstance(place, Room) and (place.state != "waiting" or place.config.tournament):
            return "it takes a seat only before the start"
        engagements = self._engagements(bot)
        if reason := why_unsuitable(terms, offer) or why_busy(terms, offer, engagements):
            return reason
        if offer.is_ladder:
            rested = self._clock.now() - self._climbed_at.get(bot.id, -math.inf)
            is_fresh = all(self._ladder_invitations.allows((bot.id, a)) for a in offer.askers)
            return None if is_fresh and 1000 * rested >= (terms.ladder_ms or 0) else "it is resting"
        if offer.rated and not all(self._results.may_gain_from(bot.id, a) for a in offer.askers):
            share = f"{limits.RATED_MEETINGS.burst} rated games a day with one member"
            return f"it plays {share}. Invite it to an unrated game"
        return None

    def _offer(self, place: Place, inviter: Player) -> Offer:
        if isinstance(place, Tournament):
            saved = place.saved
            askers = frozenset({inviter.id, saved.organiser})
            return Offer(
                saved.game, saved.players, saved.turn_ms, saved.rated, askers, saved.address
            )
        config, (game, players, _) = place.config, place.config.setup
        askers = frozenset({inviter.id, config.creator or inviter.id})
        return Offer(
            game.name, players, config.turn_ms, config.rated, askers, config.address, config.ladder
        )

    def _engagements(self, bot: Player) -> list[Engagement]:
        found, playing = [], set()
        for room in self._rooms_of(bot):
            config, is_active = room.config, self._idle_for(bot, room) < limits.IDLE_AFTER
            if config.tournament:
                playing.add(config.tournament if is_active else None)
                continue
            people = {config.creator, *(seat.player.id for seat in room.seats if seat.player)}
            askers = frozenset(filter(None, people))
            found.append(Engagement(room.code, askers, config.address, is_active, config.ladder))
        for tournament in self._tournaments.of(bot):
            code, saved = tournament.code, tournament.saved
            if has_place(bot, tournament):
                askers = frozenset({saved.organiser})
                found.append(Engagement(code, askers, saved.address, code in playing))
        return found

    def _rooms_of(self, bot: Player) -> list[Room]:
        return [self._lobby.rooms[code] for code, sits in bot.rooms.items() if sits]

    def _idle_for(self, bot: Player, room: Room) -> float:
        """Return for how many seconds a room has waited for someone other than the bot."""
        if room.state == "waiting":
            return self._clock.now() - self._seated_at.get((bot.id, room.code), -math.inf)
        if room.timeouts.pause:
            return max(limits.IDLE_AFTER, room.timeouts.waited())
        return 0 if room.turns.mover is room.seats.of(bot.id) else room.timeouts.waited()

    def _make_space(self, bot: Player) -> None:
        """Give up the longest idle game, if idle games have piled up."""
        rooms = [room for room in self._rooms_of(bot) if not room.config.tournament]
        if len(rooms) >= limits.STANDING_SEATS:
            room = max(rooms, key=partial(self._idle_for, bot))
            self._release(bot, room, "the game stood still, and others want to play")

    def _start_waiting(self, bot: Player, room: Room) -> None:
        now = self._seated_at[bot.id, room.code] = self._clock.now()
        lapse = partial(self._lapse, bot.id, room.code, now)
        self._clock.call_at(now + limits.INVITATION_TIME, lapse, room.config.address)

    def _lapse(self, identity: str, code: str, seated_at: float) -> None:
        if self._seated_at.get((identity, code)) != seated_at:  # it was invited again since
            return
        del self._seated_at[identity, code]
        room, bot = self._lobby.rooms.get(code), self._players.find(identity)
        if room and bot and room.state == "waiting" and has_place(bot, room):
            cause = f"the game did not start within {limits.INVITATION_TIME // 60} minutes"
            self._release(bot, room, f"{cause}. Invite it again when all are here")

    def _release(self, bot: Player, room: Room, reason: str) -> None:
        seat, message = room.seats.of(bot.id), f"{isolate(bot.name)} has gone, since {reason}."
        assert seat
        log.info("%s: %s", room.code, message)
        room.release(bot, Notice(room.code, "freed", seat.number, message))


def has_place(bot: Player, place: Place) -> bool:
    if isinstance(place, Room):
        return place.seats.of(bot.id) is not None
    entrant = place.entrant(bot.id)
    return entrant is not None and not entrant.is_out


def _terms_of(bot: Player) -> Terms:
    assert bot.client
    assert bot.client.terms
    return bot.client.terms
