"""This module has a standing bot open games against other bots, while nobody needs it."""

import random

import trio

from vabanque_protocol import STRATEGIES
from vabanque_protocol.errors import Code
from vabanque_protocol.games import GAMES
from vabanque_protocol.wire.messages import Joined, ProgramList, YourTurn
from vabanque_protocol.wire.requests import AddBot, Create, Invite, Leave, ListPrograms, Terms

from ...net.session import Answered, News, Refused, Session

REST = 60
_TABLE = 4
_TURN_MS = 20_000
_FIRST_GAME_WITHIN = 3


def tables(terms: Terms) -> list[tuple[str, int]]:
    """Return each game that the terms allow, with its allowed size that is nearest to four."""
    found = []
    for name in dict.fromkeys(terms.games or GAMES):
        sizes = [size for size in GAMES[name].player_counts if size in (terms.players or [size])]
        if sizes:
            found.append((name, min(sizes, key=lambda size: abs(size - _TABLE))))
    return found


class Ladder:
    """The ladder opens a room after each rest, and invites the standing bots that would come."""

    def __init__(self, session: Session, terms: Terms, fill: str | None) -> None:
        self._session = session
        self._terms = terms
        self._house = [fill] if fill else list(STRATEGIES)
        self._due = trio.current_time() + random.uniform(1, _FIRST_GAME_WITHIN)

    async def run(self) -> None:
        while True:
            await trio.sleep(min(1, max(0, self._due - trio.current_time())))
            if trio.current_time() >= self._due and self._session.online:
                self._rest()
                game, players = random.choice(tables(self._terms))
                turn_ms = max(_TURN_MS, self._terms.least_turn_ms)
                self._session.send(Create(game, players, turn_ms=turn_ms, creator_starts=True))

    def follow(self, news: News) -> None:
        match news:
            case Joined(creator=True, seat=int()) if any(not seat.name for seat in news.seats):
                request = ListPrograms(news.game, news.room)
                self._session.send(request, lambda reply: self._fill(news, reply))
            case Joined() | YourTurn():
                self._rest()
            case Answered(reply=reply, use=use):
                use(reply)
            case Refused(request=AddBot(room=room), error=error) if error.code != Code.ROOM_FULL:
                self._session.send(Leave(room))

    def _rest(self) -> None:
        # Longer than the terms say, and by chance, so that others can invite it meanwhile.
        rest = max(1, (self._terms.ladder_ms or 0) / 1000)
        self._due = trio.current_time() + rest * random.uniform(1, 1.5)

    def _fill(self, joined: Joined, reply: ProgramList) -> None:
        """Seat rivals. One is always the house's, which ties the ratings to those of people."""
        empty = sum(not seat.name for seat in joined.seats)
        willing = [row.name for row in reply.programs if not row.declines]
        for name in random.sample(willing, min(len(willing), empty - 1)):
            self._session.send(Invite(name, joined.room))
        # For every seat, since an invited bot may have been taken meanwhile. The rest are refused.
        house = random.sample(self._house, len(self._house))
        for number in range(empty):
            self._session.send(AddBot(joined.room, house[number % len(house)]))
