"""Random games for property tests."""

from random import Random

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
