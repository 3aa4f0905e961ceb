"""The turns of random games, as a server sends them."""

from tests.helpers.games import positions
from tests.helpers.terminal import joined_for, push_for
from vabanque_client.bots.api import turn_of


def turn_at(setup, match, history, seed=1):
    (seat,) = match.to_move
    return turn_of(joined_for(setup, seat), push_for(match, history, seat), history, seed)


def turns(setup, seed, every=1):
    for match, history in positions(setup, seed):
        if match.to_move and match.step % every == 0:
            yield match, history, turn_at(setup, match, history)
