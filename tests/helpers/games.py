"""Random games for property tests."""

from itertools import product
from random import Random

import pytest
from hypothesis import strategies as st

from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.match import Match

SIZES = [(name, players) for name, game in GAMES.items() for players in game.player_counts]
# Between them, every option and both ends of each range of sizes.
VARIANTS = [
    ("vabanque", 3, {"free_start": True}),
    ("vabanque", 6, {}),
    ("riffifi", 3, {"pass_hands": True}),
    ("riffifi", 5, {"rounds": 2, "last_cards_pay": True}),
]


def every_setup(*names):
    """List each size with each combination of switches, as parameters for a test."""
    found = []
    for name, players in SIZES:
        defaults = GAMES[name].default_options(players)
        switches = [key for key, default in defaults.items() if type(default) is bool]
        for values in product((False, True), repeat=len(switches)):
            on = [key for key, value in zip(switches, values, strict=True) if value]
            options = dict.fromkeys(on, True)
            if "rounds" in defaults and "pass_hands" not in on:
                options["rounds"] = 2
            if not names or name in names:
                label = "-".join([name, str(players), *on])
                found.append(pytest.param(Setup.of(name, players, options), id=label))
    return found


@st.composite
def setups(draw, name):
    game = GAMES[name]
    players = draw(st.sampled_from(game.player_counts))
    options = {
        key: draw(st.booleans() if type(default) is bool else st.integers(1, 3))
        for key, default in game.default_options(players).items()
    }
    if options.get("pass_hands"):
        del options["rounds"]
    return Setup.of(name, players, options)


def positions(setup, seed):
    """One match and its history so far, at each step of a random game."""
    rng = Random(seed)
    match = Match(setup, setup.game.shuffle(setup.players, setup.options, rng))
    history = list(match.opening)
    yield match, history
    while match.to_move:
        seat = match.to_move[0]
        history += match.play(seat, rng.choice(setup.game.legal(match.position, seat)))
        yield match, history
