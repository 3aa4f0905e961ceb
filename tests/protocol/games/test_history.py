import pytest

from tests.helpers.games import positions
from vabanque_protocol.games import Setup
from vabanque_protocol.games.riffifi.history import passed_hands
from vabanque_protocol.games.vabanque.history import Tally


@pytest.mark.parametrize("players", [3, 6])
@pytest.mark.parametrize("free_start", [False, True])
def test_a_tally_agrees_with_every_view(players, free_start):
    setup = Setup.of("vabanque", players, {"free_start": free_start})
    tally, followed = Tally(players), 0
    for match, history in positions(setup, seed=1):
        for event in history[followed:]:
            tally.follow(event)
        followed = len(history)
        view = setup.game.view(match.position)
        assert (tally.round, tally.chips, tally.money) == (
            view["round"],
            view["chips"],
            view["money"],
        )
        if view["phase"] != "start":
            assert tally.pawns == view["pawns"]
        if view["phase"] != "over":
            assert tally.order == view["order"]


@pytest.mark.parametrize("players", [3, 4, 5])
def test_the_first_round_shows_all_passed_hands(players):
    *_, (match, history) = positions(Setup.of("riffifi", players, {"pass_hands": True}), seed=1)
    assert passed_hands(history, players) == match.position.deals
