"""These three players of Vabanque have the habits of sound club players. See `players.py`."""

from collections.abc import Callable

from vabanque import Move, VabanqueTurn

# Given a card's owner, its place among their three and its table: the odds of raise and cheat.
Guess = Callable[[int, int, int], tuple[float, float]]

STRIDE = 4


def _reach(turn: VabanqueTurn, seat: int) -> list[int]:
    """Lists the tables that a seat can end the round at, the nearest first."""
    view = turn.view
    walked = view["phase"] == "walk" and view["order"].index(seat) < view["order"].index(turn.seat)
    steps = range(1 if walked else STRIDE + 1)
    return [(view["pawns"][seat] + step) % len(view["chips"]) for step in steps]


def _rivals(turn: VabanqueTurn) -> list[int]:
    """Lists the other seats."""
    return [seat for seat in range(turn.players) if seat != turn.seat]


def _best(turn: VabanqueTurn, tables: list[int], score: Callable[[int], float]) -> int:
    """Picks the table with the highest score, and draws lots among equals."""
    return max(tables, key=lambda table: (score(table), turn.rng.random()))


def _mine(turn: VabanqueTurn, card: str) -> int | None:
    """Finds the table where the player's own card lies, if it is laid."""
    return next((laid["table"] for laid in turn.private["laid"] if laid["card"] == card), None)


def _takings(turn: VabanqueTurn, guess: Guess) -> list[float]:
    """Estimates what the player's own pawn would earn at each table, in chips."""
    worth = [1.0 + (table == _mine(turn, "raise")) for table in range(len(turn.view["chips"]))]
    risks = [[0.0] * turn.players for _ in worth]
    places = [0] * turn.players
    for card in turn.view["cards"]:
        seat, table = card["seat"], card["table"]
        if seat != turn.seat:
            raises, cheats = guess(seat, places[seat], table)
            worth[table] += raises
            risks[table][seat] += cheats
        places[seat] += 1
    for table, chips in enumerate(turn.view["chips"]):
        worth[table] *= chips
        for risk in risks[table]:
            worth[table] *= max(0.0, 1 - risk)
    return worth


def _traffic(turn: VabanqueTurn) -> list[float]:
    """Estimates what a cheat would bring in at each table, if rivals are drawn to rich ones."""
    chips = turn.view["chips"]
    catch = [0.0] * len(chips)
    for seat in _rivals(turn):
        pull = {table: (chips[table] + 1) ** 3 for table in _reach(turn, seat)}
        total = sum(pull.values())
        for table, weight in pull.items():
            catch[table] += chips[table] * weight / total
    return catch


def _blind(seat: int, place: int, table: int) -> tuple[float, float]:
    """Takes any card to be as likely one kind as another."""
    return 1 / 3, 1 / 3


def _walk(turn: VabanqueTurn, guess: Guess, whim: float = 0.0) -> Move:
    """Walks to the table that promises most, give or take a whim."""
    takings = _takings(turn, guess)
    reach = _reach(turn, turn.seat)
    goal = _best(turn, reach, lambda table: takings[table] * (1 + whim * turn.rng.random()))
    return {"action": "walk", "steps": reach.index(goal)}


def hermit(turn: VabanqueTurn) -> Move:
    """Plays for a quiet living, well away from the crowd."""
    view = turn.view
    tables = list(range(len(view["chips"])))
    if view["phase"] == "start":
        behind = {t: [(t - pawn) % len(tables) for pawn in view["pawns"]] for t in tables}
        return {"action": "start", "table": _best(turn, tables, lambda t: min(behind[t] or [0]))}
    reach = _reach(turn, turn.seat)
    reaches = {seat: _reach(turn, seat) for seat in _rivals(turn)}

    def guess(seat: int, place: int, table: int) -> tuple[float, float]:
        # Nobody raises a table that they cannot get to.
        return (0.4, 0.33) if table in reaches[seat] else (0.05, 0.5)

    if view["phase"] == "walk":
        return _walk(turn, guess)
    if view["phase"] == "chips":
        # The richest table draws the cheats, so home is kept in its shadow.
        top = max(view["chips"])
        modest = [t for t in reach if view["chips"][t] + view["chip_value"] <= top] or reach
        crowd = [sum(t in theirs for theirs in reaches.values()) for t in tables]
        home = _best(turn, modest, lambda t: (view["chips"][t] + 10) / (2 + crowd[t]))
        return {"action": "chip", "table": home}
    hand = turn.private["hand"]
    if "cheat" in hand:
        trap = _best(turn, tables, _traffic(turn).__getitem__)
        return {"action": "card", "card": "cheat", "table": trap}
    # The bluff keeps visitors away, and the raise waits until most cards are down.
    home = _best(turn, reach, _takings(turn, guess).__getitem__)
    return {"action": "card", "card": "bluff" if "bluff" in hand else "raise", "table": home}


def sphinx(turn: VabanqueTurn) -> Move:
    """Plays with a straight face, and is careful to give little away."""
    view, rng = turn.view, turn.rng
    tables = list(range(len(view["chips"])))
    if view["phase"] == "start":
        return {"action": "start", "table": rng.choice(tables)}
    if view["phase"] == "walk":
        return _walk(turn, _blind, whim=0.25)
    traffic = _traffic(turn)
    if view["phase"] == "chips":
        # Chips at a popular table say nothing of where the pawn is going.
        popular = _best(turn, tables, lambda t: traffic[t] * rng.uniform(1, 2))
        return {"action": "chip", "table": popular}
    card = rng.choice(turn.private["hand"])
    # The bluff is laid just as one of the real cards would be.
    manner = rng.choice(["raise", "cheat"]) if card == "bluff" else card
    if manner == "raise":
        choices, scores = _reach(turn, turn.seat), _takings(turn, _blind)
    else:
        choices, scores = tables, traffic
    table = _best(turn, choices, lambda t: scores[t] * rng.uniform(1, 1.2))
    return {"action": "card", "card": card, "table": table}


def _habits(turn: VabanqueTurn) -> Guess:
    """Makes a guess from the order in which each player has laid their cards so far."""
    seen: dict[int, list[str]] = {seat: [] for seat in range(turn.players)}
    for event in turn.events:
        if event["kind"] == "reveal":
            for card in event["cards"]:
                seen[card["seat"]].append(card["card"])

    def guess(seat: int, place: int, table: int) -> tuple[float, float]:
        past = seen[seat][place::3]
        total = len(past) + 1.5
        return (past.count("raise") + 0.4) / total, (past.count("cheat") + 0.75) / total

    return guess


def gossip(turn: VabanqueTurn) -> Move:
    """Plays in the thick of the company, and remembers what everyone did."""
    view = turn.view
    tables = list(range(len(view["chips"])))
    if view["phase"] == "start":
        beside = view["pawns"][-1] if view["pawns"] else turn.rng.choice(tables)
        return {"action": "start", "table": (beside - 1) % len(tables)}
    if view["phase"] == "walk":
        return _walk(turn, _habits(turn))
    reach = _reach(turn, turn.seat)
    traffic = _traffic(turn)
    if view["phase"] == "chips":
        busy = _best(turn, tables, lambda t: traffic[t] * (1.5 if t in reach else 1))
        return {"action": "chip", "table": busy}
    hand = turn.private["hand"]
    takings = _takings(turn, _habits(turn))
    if "bluff" in hand:
        return {"action": "card", "card": "bluff", "table": _best(turn, reach, takings.__getitem__)}
    if "raise" in hand:
        return {"action": "card", "card": "raise", "table": _best(turn, reach, takings.__getitem__)}
    # The cheat comes last, when the others have shown which tables they care for.
    shown = [0] * len(tables)
    for card in view["cards"]:
        if card["seat"] != turn.seat and card["table"] in _reach(turn, card["seat"]):
            shown[card["table"]] += 1
    trap = _best(turn, tables, lambda t: traffic[t] * (1 + 0.2 * shown[t]))
    return {"action": "card", "card": "cheat", "table": trap}


PEOPLE = {"hermit": hermit, "sphinx": sphinx, "gossip": gossip}
