"""This module records a game's result and new ratings, in the commit that ends the game."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from random import Random

from attrs import evolve

from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.match import Match, Outcome

from ..clients.members import Members
from ..clients.names import seat_names
from ..clock import Clock
from ..rate_limit import Limiter
from ..storage.club import ClubStore, Standing
from ..storage.errors import StoreError
from ..storage.schema import BOT_PREFIX, GameResult, SavedChange, SavedRoom
from .counting import Entry, entries, new_skills
from .ratings import Skill

_NEWCOMER = Standing(*Skill(), Skill().rating, games=0, wins=0)


class Results:
    """This service rates ended games.

    It caches this season's ratings, since two games may end in one commit.
    """

    def __init__(
        self, club: ClubStore, members: Members, clock: Clock, rng: Random, meetings: Limiter
    ) -> None:
        self._club = club
        self._members = members
        self._clock = clock
        self._rng = rng
        self._meetings = meetings  # by standing bot and member
        self._standings = club.all_standings()

    def standing(self, game: str, key: str) -> Standing:
        return self._standings.get((game, key), _NEWCOMER)

    def may_gain_from(self, bot: str, member: str) -> bool:
        """Tell whether a member has rated games with a standing bot left for today."""
        return self._meetings.allows((bot, member))

    def record(self, code: str, room: SavedRoom, match: Match, is_void: bool) -> None:
        """Store an ended game's result. A void game changes no rating, like an unrated one."""
        result = unrated_result(room, match.outcome)
        result.ended, result.rated = int(self._clock.wall()), room.rated and not is_void
        self._continue_series(result, room.rematch_of)
        number = self._club.next_result()
        if result.rated:
            result.changes = self._rate(number, room, match)
        if not match.to_move:
            for member in filter(None, map(self._members.find, result.holders)):
                self._members.note_game(member)
        self._club.add_result(number, code, result)

    def new_season(self) -> int:
        self._standings = {}
        return self._club.new_season()

    def expire_members(self, is_playing: Callable[[str], bool]) -> None:
        """Remove the members who never played, and their ratings."""
        if expired := self._members.expire_daily(is_playing):
            self.drop_ratings(expired)
            self._club.delete_past(expired)

    def drop_ratings(self, players: list[str]) -> None:
        for key in itertools.product(GAMES, players):
            self._standings.pop(key, None)
        self._club.delete_ratings(players)

    def _continue_series(self, result: GameResult, rematch_of: str | None) -> None:
        """Add the earlier games' wins, by player or, for a house bot, by seat."""
        with suppress(StoreError):
            if rematch_of and (before := self._club.result(rematch_of)):
                wins = dict(zip(_series_keys(before), before.series_wins, strict=True))
                result.series_games += before.series_games
                for seat, key in enumerate(_series_keys(result)):
                    result.series_wins[seat] += wins.get(key, 0)

    def _rate(self, number: int, room: SavedRoom, match: Match) -> list[SavedChange]:
        found = entries(room, match, lambda key: self._members.find(key) is not None)
        found = [self._within_share(entry, found, room) for entry in found]
        before = {entry: self.standing(room.game, entry.key) for entry in found}
        skills = {entry: Skill(old.mu, old.sigma) for entry, old in before.items()}
        setup, outcome = Setup.of(room.game, room.players, room.options), match.outcome
        changes, holders = [], [seat.player for seat in room.seats]
        for entry, skill in new_skills(setup, match, skills, self._rng).items():
            key, old = entry.key, before[entry]
            won = not entry.has_left and any(seat in outcome.winners for seat in entry.seats)
            new = Standing(*skill, skill.rating, old.games + 1, old.wins + won)
            self._standings[room.game, key] = new
            self._club.set_standing(room.game, key, new, number)
            member = self._members.find(key)
            name, change = (
                member.name if member else key.removeprefix(BOT_PREFIX),
                new.rating - old.rating,
            )
            changes += [SavedChange(seat, key, name, new.rating, change) for seat in entry.seats]
            if member and (key in holders or not entry.has_left):
                self._members.note_game(member)
        if not match.to_move:
            self._add_meetings(found, outcome.scores)
        return sorted(changes, key=lambda change: change.seat)

    def _within_share(self, entry: Entry, table: list[Entry], room: SavedRoom) -> Entry:
        """Withhold the gain of a member who meets one standing bot too often, however they met."""
        if (room.ladder and self._stands(entry.key)) or entry.key.startswith(BOT_PREFIX):
            return entry
        bots = [other.key for other in table if other is not entry and self._stands(other.key)]
        allowed = [self._meetings.spend((bot, entry.key)) for bot in bots]
        return entry if all(allowed) else evolve(entry, may_gain=False)

    def _stands(self, key: str) -> bool:
        member = self._members.find(key)
        return member is not None and member.stands

    def _add_meetings(self, found: list[Entry], scores: list[int]) -> None:
        best = {
            entry.key: -math.inf if entry.has_left else max(scores[seat] for seat in entry.seats)
            for entry in found
            if entry.is_rival and entry.judged_at is None
        }
        for one, other in itertools.combinations(sorted(best), 2):
            self._club.add_meeting(one, other, best[one], best[other])


def unrated_result(room: SavedRoom, outcome: Outcome) -> GameResult:
    """Build a result without ratings or a date, as for a game of database version 1."""
    holders = [seat.player or f"{BOT_PREFIX}{seat.bot}" for seat in room.seats]
    earlier = [seat.starter for seat in room.seats]
    earlier += [old.player for old in room.former or []] + [
        stint.player for stint in room.stints or []
    ]
    return GameResult(
        game=room.game,
        reason=outcome.reason,
        locked=room.lock is not None,
        names=seat_names([(seat.name, seat.bot) for seat in room.seats]),
        holders=holders,
        earlier=sorted({key for key in earlier if key and key not in holders}),
        scores=outcome.scores,
        winners=outcome.winners,
        series_wins=[int(seat in outcome.winners) for seat in range(room.players)],
        rated=False,
        ladder=room.ladder,
    )


def _series_keys(result: GameResult) -> list[object]:
    return [seat if key.startswith(BOT_PREFIX) else key for seat, key in enumerate(result.holders)]
