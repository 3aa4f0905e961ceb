"""Three people's ways to play Riffifi, written from the rules alone. See `players.py`."""

from vabanque import Move, RiffifiTurn


class Card:
    """This class holds what a player can tell about one card of their hand."""

    def __init__(self, turn: RiffifiTurn, move: Move) -> None:
        view, hand = turn.view, turn.private["hand"]
        self.move, self.colour, self.value = move, move["colour"], move["value"]
        known = {c["value"] for c in [*view["played"], *hand] if c["colour"] == self.colour}
        unseen = set(range(1, 9)) - known
        self.lower = sum(value < self.value for value in unseen)  # each can knock it out
        self.higher = len(unseen) - self.lower  # it can knock each out
        rival = next((card for card in view["face_up"] if card["colour"] == self.colour), None)
        self.is_blocked = bool(rival and rival["value"] < self.value)
        self.spoils = rival["value"] if rival and not self.is_blocked else 0
        self.victim = rival["seat"] if rival and self.spoils else None
        theirs = sum(loot[self.colour] for s, loot in enumerate(view["loot"]) if s != turn.seat)
        supply = view["supply"][self.colour]
        can_pay = len(hand) > 1 or turn.options["last_cards_pay"]
        self.pays = min(self.value, supply + theirs) if can_pay and not self.is_blocked else 0
        self.steals = max(0, self.pays - supply)
        # About half of the unseen cards will collect. What the supply lacks, they take from others.
        to_come = sum(unseen) / 2 - max(0, supply - self.pays)
        self.at_risk = max(0, to_come) if len(hand) > 2 else 0


def _cards(turn: RiffifiTurn) -> list[Card]:
    cards = [Card(turn, move) for move in turn.legal]
    turn.rng.shuffle(cards)
    return cards


def _spare(turn: RiffifiTurn) -> int:
    """Return how many more turns there will be on which a card can still pay."""
    return len(turn.legal) - (1 if turn.options["last_cards_pay"] else 2)


def keeper(turn: RiffifiTurn) -> Move:
    """Bank chips that nobody can take back. Until then, throw away what is worth least."""
    cards, spare = _cards(turn), _spare(turn)
    sure = [card for card in cards if card.pays and not card.lower]
    if spare <= 0:
        return max(cards, key=lambda card: card.pays * 0.25**card.lower + card.spoils / 3).move

    def kept(card: Card) -> float:
        return max(card.pays / 3, card.pays - card.at_risk)

    # Big sure cards wait for the last turns, but no more of them than there are turns.
    big = [card for card in sure if card.value >= 4]
    if len(big) > spare or (big and spare <= 2):
        return max(big, key=lambda card: kept(card) - card.value + card.spoils / 2).move

    def regret(card: Card) -> float:
        gain = (kept(card) if card in sure else 0) + card.spoils / 3
        return float(card.value * 0.5**card.lower + card.higher / 8 - gain)

    return min(cards, key=regret).move


def raider(turn: RiffifiTurn) -> Move:
    """Knock out cards and steal chips, the leader's first, and keep low cards as weapons."""
    view = turn.view
    totals = [p + sum(loot.values()) for p, loot in zip(view["points"], view["loot"], strict=True)]
    leader = max((s for s in range(len(totals)) if s != turn.seat), key=totals.__getitem__)
    patience = min(1, max(0, _spare(turn)) / 3)

    def liking(card: Card) -> float:
        blow = card.spoils * (0.7 if card.victim == leader else 0.45)
        loot = (card.pays + card.steals) / 2 * 0.25**card.lower
        weapon = 0.3 * card.higher + card.value * 0.5**card.lower
        return float(blow + loot - patience * weapon)

    return max(_cards(turn), key=liking).move


def counter(turn: RiffifiTurn) -> Move:
    """Count the cards, and play the one that gains most by being played now and not later."""
    rivals, spare = len(turn.view["loot"]) - 1, max(0, _spare(turn))

    def gain(card: Card) -> float:
        kept = max(card.pays / 4, card.pays - card.at_risk) + card.steals / rivals
        # A rival who holds a lower card will nearly always spend it. Given time, half do anyway.
        now = kept * 0.2**card.lower + 1.5 * card.spoils / rivals
        later = 1.4 * card.value * 0.5**card.lower + card.higher / 5
        return float(now - later * spare / (spare + 0.6))

    return max(_cards(turn), key=gain).move
