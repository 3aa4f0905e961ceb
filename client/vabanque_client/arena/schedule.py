"""Who meets whom, in which seats."""

import itertools
from collections import Counter
from collections.abc import Iterator
from random import Random


def lineups(entrants: int, seats: int, rng: Random) -> Iterator[list[int]]:
    """For each game, an entrant's index by seat, without end.

    Those who have played least, and met least, play next, in the seats that they have had least.
    With too few entrants, the last fills the rest.
    """
    slots = range(max(entrants, seats))
    played, met, sat = Counter[int](), Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    while True:
        chosen: list[int] = []
        waiting = rng.sample(slots, len(slots))
        for _ in range(seats):
            least = min(played[slot] for slot in waiting)
            chosen.append(
                min(
                    (slot for slot in waiting if played[slot] == least),
                    key=lambda slot: sum(met[slot, other] for other in chosen),
                )
            )
            waiting.remove(chosen[-1])
        seated = min(
            itertools.permutations(chosen),
            key=lambda order: sum(sat[place] for place in enumerate(order)),
        )
        played.update(chosen)
        met.update(itertools.permutations(chosen, 2))
        sat.update(enumerate(seated))
        yield [min(slot, entrants - 1) for slot in seated]
