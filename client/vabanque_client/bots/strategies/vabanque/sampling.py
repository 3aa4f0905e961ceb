"""One way that this round might be: the rivals' cards, laid or to come, and their moods."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from vabanque_protocol.games.vabanque.rules import CARDS

from .beliefs import Beliefs
from .habits import GAITS, ORDERS, appeal
from .playout import CHEAT, RAISE, pay, places
from .steady import FEEDING, traffic

Plan = tuple[int, int, int]  # the tables of one's own raise, cheat and bluff


class Sampler:
    """What all samples for one spread of chips share: where the rivals' later cards may go."""

    def __init__(self, beliefs: Beliefs, chips: Sequence[int]) -> None:
        self.beliefs = beliefs
        self.chips = chips
        self.spots: dict[int, list[list[float]]] = {}  # by rival and card: each table's chance
        self.guesses: dict[int, list[list[float]]] = {}  # by rival and table: each card's
        visitors = traffic(beliefs, chips)
        for table in beliefs.near[beliefs.seat]:
            visitors[table] += 0.4
        lures = [(count + 2.0) ** 2 for count in chips]
        baits = [lure * (0.2 + count) for lure, count in zip(lures, visitors, strict=True)]
        for seat in beliefs.rivals:
            if len(beliefs.laid[seat]) < len(CARDS):
                kinds, shares = places(chips, beliefs.near[seat]), beliefs.habits[seat].places
                spots = [
                    _spread(shares[card], kinds, pulls)
                    for card, pulls in enumerate((lures, baits, [count + 10.0 for count in chips]))
                ]
                self.guesses[seat] = spots
                self.spots[seat] = [list(accumulate(chances)) for chances in spots]


class Sample:
    """One draw of every rival's cards and way of walking, on which plans can be tried."""

    def __init__(self, sampler: Sampler, rng: Random) -> None:
        beliefs, chips = sampler.beliefs, sampler.chips
        self._beliefs, self._chips = beliefs, chips
        count = len(beliefs.laid)
        self.raises, self.cheats = [-1] * count, [-1] * count
        self.cards: dict[int, list[tuple[int, int]]] = {}  # by rival: (card, table) as laid
        # What we will believe when we walk: we see where the later cards lie, not what they are.
        self._safe, self._expected = beliefs.safe[:], beliefs.raises[:]
        crowd = [0] * len(chips)
        for seat in beliefs.rivals:
            self.cards[seat] = self._lay(sampler, seat, rng)
            for card, table in self.cards[seat]:
                crowd[table] += 1
                if card == RAISE:
                    self.raises[seat] = table
                elif card == CHEAT:
                    self.cheats[seat] = table
        self._stops = [beliefs.stops.get(seat, -1) for seat in range(count)]
        self._walkers = [
            self._mood(seat, crowd, rng) for seat in beliefs.rivals if seat not in beliefs.stops
        ]

    def outcome(
        self, money: Sequence[float], plan: Plan, stop: int | None
    ) -> tuple[list[float], int]:
        """Everyone's money after the payout, and our stop: if none is given, the likeliest best."""
        me, stops = self._beliefs.seat, self._stops
        raised, cheated, bluffed = plan
        for seat, fear, pulls in self._walkers:
            best = -1.0
            for pull, table in pulls:
                if pull <= best:
                    break
                pull *= fear ** ((table == raised) + (table == cheated) + (table == bluffed))
                if pull > best:
                    best, stops[seat] = pull, table
        if stop is None:
            stop = self._best_stop(raised)
        stops[me], self.raises[me], self.cheats[me] = stop, raised, cheated
        return pay(money, self._chips, self.raises, self.cheats, stops), stop

    def _best_stop(self, raised: int) -> int:
        best, stop = -1e9, 0
        for table in self._beliefs.near[self._beliefs.seat]:
            safe = self._safe[table]
            worth = self._chips[table] * (1 + self._expected[table] + (table == raised))
            if (worth := worth * (safe - FEEDING * (1 - safe))) > best:
                best, stop = worth, table
        return stop

    def _lay(self, sampler: Sampler, seat: int, rng: Random) -> list[tuple[int, int]]:
        odds, laid = self._beliefs.odds[seat], self._beliefs.laid[seat]
        (order,) = rng.choices(ORDERS, odds)
        tables = laid[:]
        for index in range(len(laid), len(CARDS)):
            spots = sampler.spots[seat][order[index]]
            table = bisect(spots, rng.random() * spots[-1], hi=len(spots) - 1)
            tables.append(table)
            fits = [0.0] * len(CARDS)
            for other, chance in zip(ORDERS, odds, strict=True):
                fits[other[index]] += chance * sampler.guesses[seat][other[index]][table]
            self._safe[table] *= 1 - fits[CHEAT] / sum(fits)
            self._expected[table] += fits[RAISE] / sum(fits)
        return list(zip(order, tables, strict=True))

    def _mood(
        self, seat: int, crowd: list[int], rng: Random
    ) -> tuple[int, float, list[tuple[float, int]]]:
        """How each table draws this rival before our own cards are counted, the strongest first."""
        ((fear, sharpness, _),) = rng.choices(GAITS, self._beliefs.habits[seat].gaits)
        own = [table for _, table in self.cards[seat]]
        pulls = []
        for table in self._beliefs.near[seat]:
            raised, cheated = self.raises[seat] == table, self.cheats[seat] == table
            pull = appeal(
                self._chips[table], raised, cheated, crowd[table] - own.count(table), fear
            )
            # With this noise, the strongest wins in proportion to pull ** sharpness.
            pulls.append((pull * (rng.expovariate(1) + 1e-9) ** (-1 / sharpness), table))
        return seat, fear, sorted(pulls, reverse=True)


def _spread(shares: Sequence[float], kinds: Sequence[int], pulls: Sequence[float]) -> list[float]:
    """Shares out each kind of place's chance among its tables."""
    totals = [0.0] * len(shares)
    for kind, pull in zip(kinds, pulls, strict=True):
        totals[kind] += pull
    return [shares[kind] * pull / totals[kind] for kind, pull in zip(kinds, pulls, strict=True)]
