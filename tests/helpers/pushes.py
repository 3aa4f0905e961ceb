"""Seeded games as one client is told them, for tests that run the page's modules."""

from random import Random

from vabanque_protocol.games.match import Match

NAMES = ["Ann", "Wilhelmina Montgomery II", "שרה כהן", "<b>Bo</b>", "Cy", "Di"]


def pushes(setup, seed, me):
    """A random game with stand-ins and timeouts: each move's events, scene and legal moves."""
    game, rng = setup.game, Random(seed)
    match = Match(setup, game.shuffle(setup.players, setup.options, rng))
    events, told = match.opening, []
    while True:
        position, to_move = match.position, list(match.to_move)
        known = {me: game.private(position, me)} if me is not None and to_move else {}
        settled = {"view": game.view(position), "toMove": to_move, "known": known}
        legal = list(game.legal(position, me)) if me in to_move else []
        told.append(
            {"events": events, "settled": {**settled, "words": [], "hold": 0}, "legal": legal}
        )
        if not to_move:
            return told
        move = rng.choice(game.legal(position, to_move[0]))
        timeout, stand_in = rng.random() < 0.15, rng.random() < 0.15
        events = match.play(to_move[0], move, timeout, stand_in)


def catch_up(told, count):
    """The same game for a client that gets its first `count` pushes as one."""
    events = [event for push in told[:count] for event in push["events"]]
    return [{**told[count - 1], "events": events}, *told[count:]]
