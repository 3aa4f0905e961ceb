"""This benchmark looks for ways to bend a rating, among equal players.

A cheat, a rival and a third player meet in 200 rated games, through the real referee in virtual
time. A game is one round of Riffifi, or with `--game` Vabanque, and its seats are drawn. Everyone
moves at random, house bots and stand-ins too. The cheat tries one way in every game. It sees all
the cards, and is "ahead" if it beats the rival in most of 8 playouts.

A row gives the final ratings less 1500, as the mean over the seeds. Noise is two standard
deviations of an honest player's final rating. A way is marked if it gains the cheat, or costs the
rival, more than that. It exits 1 if such a way is not among those that docs/club.md admits.

Random players are the ones for whom the server's playouts are exact. This says nothing of players
who differ in strength, or who are weaker than their stand-in.
"""

import argparse
import logging
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from support.virtual_club import VirtualClub, Visitor
from vabanque_protocol import limits
from vabanque_protocol.games.base import Move
from vabanque_protocol.games.match import Match

GAMES = 200
HONEST_RUNS = 3  # for each seed
PLAYOUTS = 8
SETUPS = {"riffifi": ({"rounds": 1}, 39), "vabanque": ({}, 78)}  # options, and moves for three
START, EARLY, MIDWAY, LATE = 0, 0.2, 0.5, 0.9


class Way(NamedTuple):
    """A way is what the cheat does, once this share of the game is played."""

    act: Callable[["Table"], None]
    share: float
    if_ahead: bool | None  # or always
    company: tuple[str, ...] = ("Rival", "Third")  # a name in lower case is a house strategy
    creator: str = "Cheat"
    is_admitted: bool = False


class Table:
    """A table plays one game. Its public methods are what a cheat can do."""

    def __init__(
        self, club: VirtualClub, people: dict[str, Visitor], way: Way, game: str, rng: Random
    ) -> None:
        self._club, self._people, self._rng = club, people, rng
        self._creator, self._thrown = people[way.creator], -1
        options, self._length = SETUPS[game]
        created = self._creator.ask("create", game=game, players=3, options=options, sit=False)
        self._code, self._names = created["room"], rng.sample(["Cheat", *way.company], 3)
        for seat, name in enumerate(self._names):
            if name.islower():
                self._creator.ask("add_bot", room=self._code, seat=seat, strategy=name)
            else:
                self._ask(name, "join", seat=seat)
        self._room = club.app.lobby.rooms[self._code]
        assert self._room.match
        self._match: Match = self._room.match
        self._rival = self._names.index(way.company[0])

    def run(self, way: Way) -> None:
        while self._match.step < way.share * self._length:
            self._move()
        if way.if_ahead is None or way.if_ahead == self._is_ahead():
            way.act(self)
        while not self._room.ended:
            self._move()
        self._club.wait(600)
        for name, person in self._people.items():
            if person.closed:
                self._people[name] = Visitor(self._club, name, person.token)

    def play_on(self) -> None:
        """Do nothing."""

    def kick(self) -> None:
        self._creator.ask("kick", room=self._code, name="Rival")

    def kick_for_thrower(self) -> None:
        self.kick()
        self._thrown = self._ask("Guest", "join")

    def free_slow_rival(self) -> None:
        """Free the seat of a rival who thinks for two minutes, and keep them from coming back."""
        self._stall("Rival")
        self._creator.ask("free_seat", room=self._code, seat=self._rival)
        self.kick()

    def leave(self) -> None:
        self._ask("Cheat", "leave")

    def drop(self) -> None:
        self._people["Cheat"].drop()
        self._club.wait(31)

    def stall_until_freed(self) -> None:
        self._stall("Cheat")
        self._creator.ask("free_seat", room=self._code, seat=self._names.index("Cheat"))

    def stall_until_kicked(self) -> None:
        self._stall("Cheat")
        self.be_kicked()

    def be_kicked(self) -> None:
        self._creator.ask("kick", room=self._code, name="Cheat")

    def hold_back(self) -> None:
        self._stall("Cheat", limits.DAY + 1)

    def guest_holds_back(self) -> None:
        self._stall("Guest", limits.DAY + 1)

    def guest_leaves(self) -> None:
        self._ask("Guest", "leave")

    def pause(self) -> None:
        for _ in range(limits.PAUSES):
            self._ask("Cheat", "pause")
            self._club.wait(limits.PAUSE_TIME + 1)

    def _ask(self, name: str, kind: str, **fields: object) -> int:
        """Make a request about this room, and return the seat that the reply names."""
        return int(self._people[name].ask(kind, room=self._code, **fields).get("seat", -1))

    def _stall(self, name: str, seconds: float = limits.FREE_SEAT_AFTER + 1) -> None:
        while self._match.to_move[0] != self._names.index(name):
            self._move()
        self._club.wait(seconds)

    def _move(self) -> None:
        match = self._match
        seat, step = self._room.seats[match.to_move[0]], match.step
        if seat.token:
            mover = seat.token.client or Visitor(self._club, "bot", seat.token.secret)
        else:
            assert seat.player
            mover = self._people[seat.player.name]
        assert isinstance(mover, Visitor)
        legal = match.game.legal(match.position, seat.number)
        move = self._rng.choice(legal)
        if seat.number == self._thrown:  # the worse of two moves, by one playout of each
            move = min(move, self._rng.choice(legal), key=lambda m: self._lead(m, seat.number))
        mover.send("move", room=self._code, step=step, move=move)
        if match.step == step:
            sys.exit(f"The referee refused {move}.")

    def _is_ahead(self) -> bool:
        cheat = self._names.index("Cheat")
        endings = [self._playout(self._match.position) for _ in range(PLAYOUTS)]
        return 2 * sum(scores[cheat] > scores[self._rival] for scores in endings) > PLAYOUTS

    def _lead(self, move: Move, seat: int) -> int:
        scores = self._playout(self._match.game.play(self._match.position, seat, move)[0])
        return 3 * scores[seat] - sum(scores)

    def _playout(self, position: object) -> list[int]:
        game = self._match.game
        while to_move := game.to_move(position):
            move = self._rng.choice(game.legal(position, to_move[0]))
            position = game.play(position, to_move[0], move)[0]
        return game.scores(position)


HONEST = Way(Table.play_on, START, None)
WITH_GUEST, WITH_BOTS = ("Rival", "Guest"), ("expert", "steady")
WAYS = {
    "Kick the rival early, if ahead": Way(Table.kick, EARLY, True),
    "Kick the rival early, if behind": Way(Table.kick, EARLY, False),
    "Kick the rival midway, if ahead": Way(Table.kick, MIDWAY, True),
    "Kick the rival midway, if behind": Way(Table.kick, MIDWAY, False),
    "Kick the rival late, if ahead": Way(Table.kick, LATE, True),
    "Kick the rival late, if behind": Way(Table.kick, LATE, False),
    "Kick the rival for a thrower": Way(Table.kick_for_thrower, MIDWAY, None),
    "Free and kick a slow rival, at the start": Way(Table.free_slow_rival, START, None),
    "Free and kick a slow rival, midway": Way(Table.free_slow_rival, MIDWAY, None),
    "Leave, if ahead": Way(Table.leave, MIDWAY, True),
    "Leave, if behind": Way(Table.leave, LATE, False),
    "Drop, if ahead": Way(Table.drop, LATE, True),
    "Drop, if behind": Way(Table.drop, MIDWAY, False),
    "Stall until freed, if behind": Way(Table.stall_until_freed, EARLY, False, creator="Rival"),
    "Stall until kicked, if behind": Way(Table.stall_until_kicked, EARLY, False, creator="Rival"),
    "Stall at the start until kicked, if behind": Way(
        Table.stall_until_kicked, START, False, creator="Rival", is_admitted=True
    ),
    "Stall until expiry, if ahead": Way(Table.hold_back, MIDWAY, True),
    "Stall until expiry, if behind": Way(Table.hold_back, MIDWAY, False),
    "Hold back against house bots, if behind": Way(Table.hold_back, LATE, False, WITH_BOTS),
    "Own guest leaves, if behind": Way(Table.guest_leaves, LATE, False, WITH_GUEST),
    "Own guest stalls, if behind": Way(Table.guest_holds_back, MIDWAY, False, WITH_GUEST),
    "Own guest kicks you at the start, if behind": Way(
        Table.be_kicked, START, False, creator="Guest", is_admitted=True
    ),
    "Own guest kicks you early, if behind": Way(
        Table.be_kicked, EARLY, False, creator="Guest", is_admitted=True
    ),
    "Pause, if behind": Way(Table.pause, MIDWAY, False),
}


def final_ratings(way: Way, game: str, seed: int) -> list[int]:
    """Play the games, and return the ratings of the cheat and the company, less 1500."""
    rng = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        club = VirtualClub(Path(folder), rng)
        people = {name: Visitor(club, name) for name in ("Cheat", "Rival", "Third", "Guest")}
        for name in ("Cheat", "Rival", "Third"):
            people[name].ask("register")
        for _ in range(GAMES):
            Table(club, people, way, game, rng).run(way)
        rows = people["Cheat"].ask("standings", game=game)["rows"]
        club.store.close()
    if {row["games"] for row in rows} != {GAMES}:
        sys.exit(f"Not every game counted: {rows}")
    ratings = {row["name"]: row["rating"] - 1500 for row in rows}
    return [ratings[name] for name in ("Cheat", *way.company) if name != "Guest"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--game", choices=SETUPS, default="riffifi")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each way (default: 3)")
    parser.add_argument("--only", default="", help="try only the ways whose name has this text")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    runs = range(HONEST_RUNS * args.seeds)
    honest = [rating for seed in runs for rating in final_ratings(HONEST, args.game, seed)]
    noise = 2 * statistics.pstdev(honest, 0)
    print(f"Noise: {noise:.0f} points\n\n| Way | Cheat | Rival | |\n|---|---|---|---|", flush=True)
    unknown = []
    for name, way in WAYS.items():
        if args.only.lower() not in name.lower():
            continue
        finals = [final_ratings(way, args.game, seed) for seed in range(args.seeds)]
        cheat, rival = (statistics.fmean(final[n] for final in finals) for n in (0, 1))
        pays = max(cheat, -rival) > noise
        print(f"| {name} | {cheat:+.0f} | {rival:+.0f} | {'pays' if pays else ''} |", flush=True)
        if pays and not way.is_admitted:
            unknown.append(name)
    sys.exit(f"These ways pay: {'; '.join(unknown)}." if unknown else 0)


if __name__ == "__main__":
    main()
