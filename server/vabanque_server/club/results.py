"""This module records a game's result and new ratings, in the commit that ends the game."""

import itertools
import math
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from vabanque_protocol.games import GAMES
from vabanque_protocol.games.match import Outcome

from ..clients.members import Members
from ..clients.names import seat_names
from ..clock import Clock
from ..storage.club import ClubStore, Standing
from ..storage.errors import StoreError
from ..storage.schema import BOT_PREFIX, GameResult, SavedChange, SavedRoom, SavedSeat
from .ratings import Skill, mean, rate


class _Rated(NamedTuple):
    """This is a member or a house strategy in one game. A strategy may have several seats."""

    name: str
    seats: list[int]


class Results:
    """This service rates ended games.

    It caches this season's ratings, since two games may end in one commit.
    """

    def __init__(self, club: ClubStore, members: Members, clock: Clock) -> None:
        self._club = club
        self._members = members
        self._clock = clock
        self._standings = club.all_standings()
        self.expire_members()

    def record(self, code: str, room: SavedRoom, outcome: Outcome) -> None:
        result = unrated_result(room, outcome)
        result.ended = int(self._clock.wall())
        self._continue_series(result, room.rematch_of)
        number = self._club.next_result()
        result.changes = self._rate(number, room, outcome)
        self._club.add_result(number, code, result)

    def new_season(self) -> int:
        self._standings = {}
        return self._club.new_season()

    def expire_members(self) -> None:
        """Remove the members who never played, and their ratings."""
        if expired := self._members.expire_daily():
            self.drop_ratings(expired)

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

    def _rate(self, number: int, room: SavedRoom, outcome: Outcome) -> list[SavedChange]:
        left = [_has_left(seat) for seat in room.seats]
        is_finished = outcome.reason == "finished"
        # An abandoned game says nothing of those who stayed, but leaving it is no way out.
        scores = [
            -math.inf if gone else (score if is_finished else 0)
            for score, gone in zip(outcome.scores, left, strict=True)
        ]
        everyone = self._rated_in(room)
        rated = {key: who for key, who in everyone.items() if is_finished or left[who.seats[0]]}
        if not rated:
            return []
        skills = [self._skill(room.game, seat.starter) for seat in room.seats]
        after, changes = rate(skills, scores), []
        for key, (name, seats) in rated.items():
            old = self._standings.get((room.game, key)) or Standing(*Skill(), Skill().rating, 0, 0)
            skill = mean([after[seat] for seat in seats])
            won = any(seat in outcome.winners and not left[seat] for seat in seats)
            new = Standing(*skill, skill.rating, old.games + 1, old.wins + won)
            self._standings[room.game, key] = new
            self._club.set_standing(room.game, key, new, number)
            change = new.rating - old.rating
            changes += [SavedChange(seat, key, name, new.rating, change) for seat in seats]
            if (member := self._members.find(key)) and not left[seats[0]]:
                self._members.note_game(member)
        if is_finished:
            best = {key: max(scores[seat] for seat in who.seats) for key, who in rated.items()}
            for one, other in itertools.combinations(sorted(best), 2):
                self._club.add_meeting(one, other, best[one], best[other])
        return sorted(changes, key=lambda change: change.seat)

    def _rated_in(self, room: SavedRoom) -> dict[str, _Rated]:
        """Find who is rated for each seat: whoever began the game in it."""
        seats: defaultdict[str, list[int]] = defaultdict(list)
        for number, seat in enumerate(room.seats):
            seats[seat.starter or ""].append(number)
        rated = {}
        for key, numbers in seats.items():
            if member := self._members.find(key):
                rated[key] = _Rated(member.name, numbers)
            elif key.startswith(BOT_PREFIX):
                rated[key] = _Rated(key.removeprefix(BOT_PREFIX), numbers)
        return rated

    def _skill(self, game: str, key: str | None) -> Skill:
        standing = self._standings.get((game, key or ""))
        return Skill(standing.mu, standing.sigma) if standing else Skill()


def unrated_result(room: SavedRoom, outcome: Outcome) -> GameResult:
    """Build a result without ratings or a date, as for a game of database version 1."""
    holders = [seat.player or f"{BOT_PREFIX}{seat.bot}" for seat in room.seats]
    earlier = [*(seat.starter for seat in room.seats), *(old.player for old in room.former or [])]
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
    )


def _has_left(seat: SavedSeat) -> bool:
    starter = seat.starter
    return bool(starter and not starter.startswith(BOT_PREFIX) and starter != seat.player)


def _series_keys(result: GameResult) -> list[object]:
    return [seat if key.startswith(BOT_PREFIX) else key for seat, key in enumerate(result.holders)]
