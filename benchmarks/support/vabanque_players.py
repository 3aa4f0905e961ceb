"""Three people's ways to play Vabanque, written from the rules alone. See `players.py`."""

from collections import Counter
from collections.abc import Callable, Mapping

from vabanque import Move, VabanqueTurn

CARDS = ("raise", "cheat", "bluff")
Odds = Mapping[str, float]  # what a face-down card may be
Guess = Callable[[int, int, int], Odds]  # by its owner, its table and its place among their three


class Casino:
    """This class holds what a player sees at a glance."""

    def __init__(self, turn: VabanqueTurn, guess: Guess | None = None) -> None:
        view = turn.view
        self.turn, self.me, self.chips, self.pawns = turn, turn.seat, view["chips"], view["pawns"]
        self.tables = range(len(self.chips))
        self.rivals = [seat for seat in range(len(self.pawns)) if seat != self.me]
        self.mine = {laid["card"]: laid["table"] for laid in turn.private["laid"]}
        self.theirs: list[list[tuple[int, Odds]]] = [[] for _ in self.tables]
        places: Counter[int] = Counter()
        for card in view["cards"]:
            seat, table = card["seat"], card["table"]
            if seat != self.me:
                odds = guess(seat, table, places[seat]) if guess else dict.fromkeys(CARDS, 1 / 3)
                self.theirs[table].append((seat, odds))
            places[seat] += 1

    def reach(self, seat: int) -> list[int]:
        return [(self.pawns[seat] + steps) % len(self.chips) for steps in range(5)]

    def visitors(self, table: int) -> list[int]:
        """Return the rivals who can walk to a table."""
        return [seat for seat in self.rivals if table in self.reach(seat)]

    def worth(self, table: int) -> float:
        raises = sum(odds["raise"] for _, odds in self.theirs[table])
        return self.chips[table] * (1 + raises + (self.mine.get("raise") == table))

    def safety(self, table: int) -> float:
        """Return the chance that no rival cheats at a table."""
        chance = 1.0
        for rival in self.rivals:
            chance *= max(0, 1 - sum(o["cheat"] for seat, o in self.theirs[table] if seat == rival))
        return chance

    def guests(self, table: int) -> float:
        """Return how many rivals will stand at a table, if each leans to the rich ones in reach."""
        return sum(
            (self.worth(table) + 1) ** 2 / sum((self.worth(t) + 1) ** 2 for t in self.reach(seat))
            for seat in self.visitors(table)
        )

    def best(self, tables: range | list[int], liking: Callable[[int], float]) -> int:
        return max(tables, key=lambda table: liking(table) * self.turn.rng.uniform(0.95, 1.05))

    def walk(self, liking: Callable[[int], float]) -> Move:
        reach = self.reach(self.me)
        return {"action": "walk", "steps": reach.index(self.best(reach, liking))}

    def chip(self, table: int) -> Move:
        return {"action": "chip", "table": table}

    def lay(self, card: str, table: int) -> Move:
        return {"action": "card", "card": card, "table": table}


def keeper(turn: VabanqueTurn) -> Move:
    """Look after a quiet table of one's own, scare others off it, and shun strangers' cards."""
    casino = Casino(turn)
    reach = casino.reach(casino.me)
    match turn.view["phase"], len(casino.mine):
        case "chips", _:
            return casino.chip(
                casino.best(reach, lambda t: (casino.chips[t] + 30) / (1 + len(casino.visitors(t))))
            )
        case "cards", 0:  # the bluff goes first, since it gives nothing away
            return casino.lay("bluff", casino.best(casino.tables, casino.worth))
        case "cards", 1:
            table = casino.best(casino.tables, lambda t: casino.worth(t) * casino.guests(t))
            return casino.lay("cheat", table)
        case "cards", _:
            return casino.lay(
                "raise", casino.best(reach, lambda t: casino.chips[t] * _calm(casino, t))
            )
    return casino.walk(lambda table: casino.worth(table) * _calm(casino, table))


def _calm(casino: Casino, table: int) -> float:
    return 0.5 ** len(casino.theirs[table])


def raider(turn: VabanqueTurn) -> Move:
    """Bait a table that many can reach, cheat there at the last moment, and enrich no leader."""
    casino, money = Casino(turn), turn.view["money"]
    reach = casino.reach(casino.me)

    def haul(table: int) -> float:
        return casino.worth(table) * casino.guests(table)

    match turn.view["phase"], len(casino.mine):
        case "chips", _:
            return casino.chip(
                casino.best(reach, lambda t: (casino.chips[t] + 10) * (1 + len(casino.visitors(t))))
            )
        case (
            "cards",
            0,
        ):  # it makes the second best table look risky, and so drives rivals to the best
            return casino.lay("bluff", sorted(casino.tables, key=haul)[-2])
        case "cards", 1:
            return casino.lay(
                "raise", casino.best(reach, lambda t: casino.chips[t] * casino.safety(t))
            )
        case "cards", _:
            return casino.lay("cheat", casino.best(casino.tables, haul))
    leader = max(casino.rivals, key=money.__getitem__)

    def liking(table: int) -> float:
        gift = sum(odds["cheat"] for seat, odds in casino.theirs[table] if seat == leader)
        return (casino.worth(table) + 1) * (casino.safety(table) - gift / 2)

    return casino.walk(liking)


def counter(turn: VabanqueTurn) -> Move:
    """Remember how each rival has laid their cards, work out the odds, and mix one's own order."""
    casino = Casino(turn, _habits(turn))
    reach = casino.reach(casino.me)
    if turn.view["phase"] == "chips":  # two good tables, since one cheat cannot cover both
        rich = sorted(reach, key=lambda t: (casino.chips[t] + 20) / (1 + len(casino.visitors(t))))
        return casino.chip(rich[-2] if turn.rng.random() < 0.3 else rich[-1])
    if turn.view["phase"] == "walk":
        return casino.walk(lambda t: (casino.worth(t) + 1) * (casino.safety(t) - 0.25))
    hand = turn.private["hand"]
    card = "bluff" if "bluff" in hand and turn.rng.random() < 0.6 else turn.rng.choice(hand)
    if card == "raise":
        return casino.lay(card, casino.best(reach, lambda t: casino.chips[t] * casino.safety(t)))
    if card == "cheat":
        table = casino.best(casino.tables, lambda t: casino.worth(t) * casino.guests(t))
        return casino.lay(card, table)
    return casino.lay(card, casino.best(casino.tables, casino.worth))


def _habits(turn: VabanqueTurn) -> Guess:
    """Guess a card by what its owner laid at that place in their order, and by their reach."""
    seen: Counter[tuple[int, int, str]] = Counter()
    for event in turn.events:
        if event["kind"] == "reveal":
            places: Counter[int] = Counter()
            for card in event["cards"]:
                seen[card["seat"], places[card["seat"]], card["card"]] += 1
                places[card["seat"]] += 1
    chips, pawns = turn.view["chips"], turn.view["pawns"]
    # Those who have walked this round stand elsewhere than when they laid their cards.
    before = list(pawns)
    for event in reversed(turn.events):
        if event["kind"] != "walk":
            break
        before[event["seat"]] -= event["steps"]

    def guess(seat: int, table: int, place: int) -> Odds:
        weights = {card: 0.5 + seen[seat, place, card] for card in CARDS}
        if (table - before[seat]) % len(chips) > 4:  # few raise a table that they cannot reach
            weights["raise"] /= 5
        if chips[table] == max(chips):
            weights["cheat"] *= 2
        return {card: weight / sum(weights.values()) for card, weight in weights.items()}

    return guess
